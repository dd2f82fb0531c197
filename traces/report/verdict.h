/* What `check` concluded about each kernel, and about a whole run. */
#pragma once

#include "traces/finding.h"

struct verdict {
    char *file, *kernel;
    char *member; /* Which code object of a container; or NULL. */
    const struct target *target;
    bool target_assumed;
    uint32_t instructions;
    GPtrArray *findings;
    unsigned allowed; /* Findings that an option or comment dropped. */
};

/* An empty list of struct verdict, which owns what they point to. */
GArray *verdicts_new(void);

/* "error", "undecided", "warning" or "clean". */
const char *verdict_word(const struct verdict *verdict);

struct check_totals {
    uint64_t kernels, instructions, errors, warnings, notes;
    uint64_t undecided; /* Kernels. */
    uint64_t allowed, in_baseline, unlisted;
};

void check_totals_add(struct check_totals *totals, const struct verdict *verdict);
