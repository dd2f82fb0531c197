/* What a search for a path is asked. */
#pragma once

#include "sim/check/values/value.h"

/* The states that end a search for the cause. Any smaller number is the caller's own. */
#define PATH_AT_CAUSE (UINT32_MAX - 1)
#define PATH_HARMLESS UINT32_MAX

/* Is there a path to `statement` that passes a cause, and after it nothing that makes it harmless? */
struct path_query {
    uint32_t statement;
    uint32_t state; /* Just before the statement. PATH_AT_CAUSE only asks whether it can be reached. */
    /* Gives the state before a statement from the one after it. Few states make for a quick search. */
    uint32_t (*step_back)(void *context, uint32_t state, uint32_t statement);
    /* The same over the callee of a call by LLVM's convention. NULL leaves the state alone. */
    uint32_t (*over_call)(void *context, uint32_t state, uint32_t statement);
    void *context;
    bool starts_at_cause;     /* What went before the function's entry is a cause. */
    const struct value *test; /* Must hold at the statement; may be NULL. */
    uint32_t site;            /* Which, where routines share the statement; 0 for all. */
    bool skips_arithmetic;    /* `step_back` need not see what only computes. */
    uint32_t first_site;      /* No cause can lead to a site before this one. */
};

enum path_answer {
    PATH_IMPOSSIBLE,
    PATH_FOUND,   /* No contradiction is known on it. */
    PATH_UNKNOWN, /* A limit was reached. The candidate stands, unproven. */
};
