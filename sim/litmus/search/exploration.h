/* What the search of a test's states has found. */
#pragma once

#include "sim/litmus/search/hang.h"
#include "traces/finding.h"

struct exploration {
    const struct litmus_test *test; /* The model's. */
    struct litmus_options options;
    struct model *model;
    struct intern_table finals; /* Each holds a uint64_t for every observable. They have passed the filter. */
    uint32_t sought_count;      /* Of those, by litmus_is_sought. */
    uint32_t state_count;
    uint64_t effort; /* The size of the agenda, summed over all states and moves. */
    bool
        is_cut_short; /* By a limit, or by what it found. A trap in a litmus file ends only that execution. */
    bool can_finish;  /* Some execution ends, though the filter may drop it. */
    /* Unless this is OBSTACLE_NONE there may be more final states. A limit has NO_THREAD. */
    struct obstacle obstacle;
    struct hang hang;
    /* Registers used too early, stray accesses, hangs, and what is undecided at some instruction. */
    GPtrArray *findings;
    bool is_faulty; /* It has one of the first two, so that its final states mean nothing. */
    /* The moves to a trap or to a kernel's fault or hang, or NULL; and the placements in which these were
     * found. */
    GArray *path;
    uint64_t placement, hang_placement;
    char limit_text[128];
};

static inline bool exploration_is_complete(const struct exploration *exploration)
{
    return exploration->obstacle.kind == OBSTACLE_NONE ||
           (exploration->obstacle.kind == OBSTACLE_TRAP && !exploration->is_cut_short);
}

/* Whether some execution traps or, in a kernel, goes wrong in any way. */
static inline bool exploration_has_fault(const struct exploration *exploration)
{
    return exploration->obstacle.kind >= OBSTACLE_TRAP ||
           (exploration->test->launch &&
            (exploration->hang.kind || exploration->obstacle.kind == OBSTACLE_STRAY));
}

/* Whether it has found what a repair is to prevent. */
static inline bool exploration_has_outcome(const struct exploration *exploration)
{
    return exploration->sought_count || exploration_has_fault(exploration);
}

static inline const uint64_t *exploration_final(const struct exploration *exploration, uint32_t index)
{
    return intern_entry(&exploration->finals, index);
}
