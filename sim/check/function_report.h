/* What a check is asked for, and what it gives back for each function. */
#pragma once

#include "isa/waits.h"
#include "traces/finding.h"

struct check_options {
    bool precise_memory;  /* Demand a zero wait directly after each access. */
    bool slack;           /* Note waits that are stronger than they need be. */
    bool repairs;         /* Fill in each report's repairs. */
    bool takes_long_way;  /* Take no shortcut for speed. */
    unsigned path_effort; /* Steps for the search for paths, in place of the usual limit; or 0. */
    unsigned threads;     /* 0 is 1. */
    /* Names or glob patterns, ending with NULL, of the functions to check; NULL for all. */
    const char *const *kernels;
    const char *const *excluded; /* Likewise, of those to leave out. */
    GHashTable *only;            /* If set, it narrows those to the functions that are its keys. */
    int *functions_done;         /* If set, it is raised atomically as each is checked. */
};

/* What to insert to mend a finding. One finding may need several. */
struct repair {
    const struct rule *rule;
    uint32_t statement;
    bool after;       /* The statement, as opposed to before it. */
    struct wait wait; /* Comes first. */
    char *code;       /* Then these instructions, one a line; or NULL. */
    uint32_t cause;   /* The operation that is waited for, where there is just one; else 0. */
};

struct function_report {
    const struct function *function;
    uint32_t instructions; /* Its own, and those of any subroutines that are written after it. */
    GPtrArray *findings;   /* In order of place. */
    GArray *repairs;       /* struct repair */
};
