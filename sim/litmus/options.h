/* Which abstract machine to explore, and how. docs/memory-model.md describes the switches. */
#pragma once

#include "isa/target.h"

/* Each selects a weaker reading of the documents, apart from the last, which is a stronger one. */
enum model_switch {
    SWITCH_ACK_AT_L0 = 1 << 0,
    SWITCH_EARLY_L0 = 1 << 1,
    SWITCH_WB_EARLY = 1 << 2,
    SWITCH_LDS_EARLY = 1 << 3,
    SWITCH_SYS_OVERTAKE = 1 << 4,
    SWITCH_GL1_BUFFER = 1 << 5,
};

/* In the order of their bits, and then NULL. */
extern const char *const model_switch_names[];

/* None of them changes the final states. */
enum reduction {
    REDUCTION_ORDER = 1 << 0,     /* Try one order of steps that do not interfere. */
    REDUCTION_STALE = 1 << 1,     /* Forget stale lines that nobody will read. */
    REDUCTION_REGISTERS = 1 << 2, /* Forget registers that nobody will read. */
    REDUCTION_MEMORY = 1 << 3,    /* Treat what no host thread touches as coherent. */
    REDUCTIONS_ALL = (1 << 4) - 1,
};

enum { LITMUS_DEFAULT_MAX_STATES = 5000000, LITMUS_DEFAULT_MAX_MEBIBYTES = 1024 };

/* Zeroed options are the defaults. */
struct litmus_options {
    const struct target *target; /* For a test that names none. */
    const GArray *replacements;  /* struct replacement: for C and OpenCL tests. */
    unsigned switches;           /* enum model_switch, besides those that the test names. */
    unsigned unreduced;          /* Each enum reduction that is not to be used. */
    uint32_t max_states, max_mebibytes;
    bool stops_when_found; /* At the first final state that the test seeks. */
    uint32_t *progress;    /* If not NULL, the count of states is stored here now and then, atomically. */
};

static inline uint32_t litmus_max_states(const struct litmus_options *options)
{
    return options->max_states ? options->max_states : LITMUS_DEFAULT_MAX_STATES;
}

/* Why there is no abstract machine for the target, which the caller frees; or NULL. */
char *litmus_target_objection(const struct target *target);
