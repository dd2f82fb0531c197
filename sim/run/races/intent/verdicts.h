/* Which conflicts are faults. Machine code does not always say whether an access is meant to be atomic, or
 * whether its value matters; a conflict is excused only where the run has shown one of a few narrow uses. */
#pragma once

#include "sim/run/launch/launch.h"
#include "sim/run/races/conflicts.h"
#include "sim/run/races/intent/roles.h"

/* In the order in which they are reported, since an earlier one can be the cause of a later one. */
enum race_verdict {
    VERDICT_NARROW,       /* Both are atomic, but a scope does not take in the other wave. */
    VERDICT_NARROW_STORE, /* The same, where only a store is too narrow: it reaches GL2 anyway. */
    VERDICT_RACE,
    VERDICT_UNWAITED,
    VERDICT_STALE,
    VERDICT_VOLATILE, /* A race, unless both are atomic at system scope, which is spelt the same. */
    VERDICT_RELAXED,  /* A race, unless both are relaxed atomics that the source hides. */
    VERDICT_UNTRIED,  /* A race, unless the load is a poll, which was not found out. */
    VERDICT_HARMLESS,
};

struct race_evidence {
    const struct prepared_launch *launch;
    struct code *code;
    struct conflicts conflicts;
    struct load_roles roles;
    GHashTable *spellings; /* enum spelling, by statement, as they are asked for. */
};

enum race_verdict verdict_on(const struct race_evidence *evidence, const struct access_conflict *conflict);

/* Whether its accesses have the shape of relaxed atomics, and the source does not say otherwise. */
bool conflict_may_be_relaxed(const struct race_evidence *evidence, const struct access_conflict *conflict);

/* The access whose scope is too narrow; the one that reads, if both are. */
const struct conflict_side *narrow_side(const struct race_evidence *evidence,
                                        const struct access_conflict *conflict);

/* Whether a wave can go from one statement to the other within a function, and pass no barrier. */
bool follows_without_barrier(const struct program *program, uint32_t from, uint32_t to);

static inline const struct conflict_side *other_side(const struct access_conflict *conflict,
                                                     const struct conflict_side *side)
{
    return side == &conflict->earlier ? &conflict->later : &conflict->earlier;
}

/* Whether its waves are of one workgroup. */
static inline bool conflict_is_local(const struct race_evidence *evidence,
                                     const struct access_conflict *conflict)
{
    uint32_t waves = evidence->launch->waves_per_workgroup;
    return conflict->earlier.wave / waves == conflict->later.wave / waves;
}
