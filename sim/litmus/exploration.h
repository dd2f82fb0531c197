/* What the search of a test's states has found. */
#pragma once

#include "sim/litmus/hang.h"
#include "traces/finding.h"

struct exploration {
    const struct litmus_test *test;
    struct model *model;
    struct intern_table finals; /* Each holds a uint64_t for every observable. They have passed the filter. */
    uint32_t sought_count;      /* Of those, by litmus_is_sought. */
    uint32_t state_count;
    uint64_t effort; /* The size of the agenda, summed over all states and moves. */
    bool can_finish; /* Some execution ends, though the filter may drop it. */
    /* Unless this is OBSTACLE_NONE there may be more final states. A limit has NO_THREAD. */
    struct obstacle obstacle;
    struct hang hang;
    /* Registers used too early, stray accesses, hangs, and what is undecided at some instruction. */
    GPtrArray *findings;
    bool is_faulty; /* It has one of the first two, so that its final states mean nothing. */
    char limit_text[96];
};

static inline bool exploration_is_complete(const struct exploration *exploration)
{
    return exploration->obstacle.kind == OBSTACLE_NONE;
}

static inline const uint64_t *exploration_final(const struct exploration *exploration, uint32_t index)
{
    return exploration->finals.entries[index];
}
