/* Signals and waits. Waves run until every one is held at a wait, so the barriers that meet are those with
 * the same place in each wave's own sequence, whichever instructions those are. */
#pragma once

#include "sim/check/order/barrier_operations.h"
#include "sim/check/order/workgroup/state.h"

/* Of a barrier's number, which may be that of none that a kernel can use. */
uint32_t barrier_set(int id);

/* The group's `statement` does this to one of `barriers`. */
void barriers_step(GHashTable *faults, struct workgroup_state *state, struct wave_group *group,
                   enum barrier_operation operation, uint32_t barriers);

/* Shows the other waves an access that no barrier has yet set apart from theirs. */
void barriers_expose(struct workgroup_state *state, const struct wave_group *group,
                     const struct tracked_access *access);

/* When all the groups are held, and a wave may be at either of two barriers: keeps the case that all such
 * waves are at the first, and returns a new state for the case that none is. Else NULL. */
struct workgroup_state *barriers_part_ways(struct workgroup_state *state);

/* When all the groups are held, lets some go on. */
void barriers_complete(GHashTable *faults, struct workgroup_state *state);
