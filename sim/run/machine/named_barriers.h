/* gfx1250's named barriers (CDNA5 ISA guide, section 5.6). Each opens when it has had as many signals as it
 * has members, from whichever waves, and tells those that have joined it. A cluster's barrier is alike, but
 * its members are workgroups, and it tells all their waves. */
#pragma once

#include "sim/run/machine/gpu.h"

/* For a statement of kind ISSUE_NAMED_BARRIER. */
void named_barrier_issue(struct gpu *gpu, struct gpu_wave *wave, const struct instruction *instruction);
/* The number of the barrier that the wave's statement waits for; 0 if it is no such wait, or if the wave has
 * joined none. */
unsigned named_barrier_awaited(const struct gpu_wave *wave);
/* As barrier_pass, for that barrier. */
bool named_barrier_pass(struct gpu *gpu, struct gpu_wave *wave);

/* Makes a new workgroup the next member of the cluster of `before`, or with NULL the first of a new one. */
void cluster_join(struct gpu *gpu, struct workgroup *group, struct workgroup *before);
/* The workgroup's last wave has ended. */
void cluster_leave(struct gpu *gpu, struct workgroup *group);
