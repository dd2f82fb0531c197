/* What an engine concluded about each kernel, and about all of them. */
#pragma once

#include "traces/finding.h"

struct verdict {
    char *file, *kernel;
    char *member; /* Which code object of a container; or NULL. */
    const struct target *target;
    bool target_assumed;
    bool notes_assumption; /* It is the first of its file with an assumed target. */
    uint32_t instructions;
    GPtrArray *findings;
    unsigned allowed;     /* Findings that an option or comment dropped. */
    unsigned in_baseline; /* Errors and warnings. */
    bool is_undecided_in_baseline;
};

/* Shares `findings`. */
struct verdict verdict_new(const struct program *program, const struct function *function,
                           GPtrArray *findings);
void verdict_clear(struct verdict *verdict);
/* An empty list of struct verdict, which owns what they point to. */
GArray *verdicts_new(void);

/* "error", "undecided", "warning", "accepted" for an undecided kernel in a baseline, or "clean". */
const char *verdict_word(const struct verdict *verdict);

/* What to say where `notes_assumption` is set. The caller frees it. */
char *verdict_assumption(const struct verdict *verdict);

struct report_totals {
    uint64_t kernels, instructions, errors, warnings, notes;
    uint64_t undecided, undecided_in_baseline; /* Kernels. */
    uint64_t not_read;                         /* Those of the undecided that are not among `kernels`. */
    uint64_t allowed, in_baseline, unlisted;
};

void report_totals_add(struct report_totals *totals, const struct verdict *verdict);
