/* Which abstract machine to explore, and how. docs/memory-model.md describes the switches. */
#pragma once

#include "isa/target.h"
#include "sim/run/launch/expectation.h"

/* Each selects a weaker reading of the documents, apart from the last two, which are stronger ones. */
enum model_switch {
    SWITCH_ACK_AT_L0 = 1 << 0,
    SWITCH_EARLY_L0 = 1 << 1,
    SWITCH_WB_EARLY = 1 << 2,
    SWITCH_LDS_EARLY = 1 << 3,
    SWITCH_SYS_OVERTAKE = 1 << 4,
    SWITCH_GL1_BUFFER = 1 << 5,
    SWITCH_ORDERED_CACHE_OPS = 1 << 6,
};

/* In the order of their bits, and then NULL. */
extern const char *const model_switch_names[];

/* None of them changes the final states. */
enum reduction {
    REDUCTION_ORDER = 1 << 0,     /* Try one order of steps that do not interfere. */
    REDUCTION_STALE = 1 << 1,     /* Forget stale lines that nobody will read. */
    REDUCTION_REGISTERS = 1 << 2, /* Forget registers that nobody will read. */
    REDUCTION_MEMORY = 1 << 3,    /* Treat what no host thread touches as coherent. */
    REDUCTION_POLLS = 1 << 4,     /* Leave out the trips of a polling loop that change nothing. */
    REDUCTION_SYMMETRY = 1 << 5,  /* Keep one of the states that differ only in which workgroup is which. */
    REDUCTION_PLACEMENT = 1 << 6, /* Leave out placements that put a whole workgroup on one CU. */
    REDUCTION_DATA = 1 << 7,      /* Give a kernel's words locations only where waves synchronise on them. */
    REDUCTIONS_ALL = (1 << 8) - 1,
};

enum { LITMUS_DEFAULT_MAX_STATES = 5000000, LITMUS_DEFAULT_MAX_MEBIBYTES = 1024 };

/* Zeroed options are the defaults. */
struct litmus_options {
    const struct target *target;      /* For a test that names none. */
    const GArray *replacements;       /* struct replacement: for C and OpenCL tests. */
    struct expected_memory expected;  /* Of a kernel. */
    struct mnemonic_cache *mnemonics; /* Shared by the tests that are read; may be NULL. */
    unsigned switches;                /* enum model_switch, besides those that the test names. */
    unsigned unreduced;               /* Each enum reduction that is not to be used. */
    uint32_t max_states, max_mebibytes;
    uint32_t
        max_trips; /* Of a loop that counts them. With 0, a kernel gets as many as keep its search small. */
    unsigned jobs; /* Threads for one search. */
    bool stops_when_found; /* At the first final state that the test seeks. */
    uint32_t *progress;    /* If not NULL, the count of states is stored here now and then, atomically. */
};

static inline uint32_t litmus_max_states(const struct litmus_options *options)
{
    return options->max_states ? options->max_states : LITMUS_DEFAULT_MAX_STATES;
}

/* Why there is no abstract machine for the target, which the caller frees; or NULL. */
char *litmus_target_objection(const struct target *target);
