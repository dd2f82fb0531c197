/* Findings that are shown as one. */
#pragma once

#include "traces/finding.h"

/* Which findings a format shows as one. Each level takes in those before it. */
enum folding {
    FOLD_NOTHING,
    FOLD_SOURCE_LINES, /* Those compiled from the same lines, in whatever kernel and for whatever target. */
    FOLD_BINARIES,     /* In code with no lines at all: those between the same kinds of instruction. */
    FOLD_ASSEMBLY,     /* The same in assembly, but only across kernels: each line is there to be edited. */
};

enum { GROUP_OFFSETS = 8, GROUP_EXAMPLES = 8 };

struct finding_group {
    struct finding *first;
    uint64_t count, kernels;
    GPtrArray *targets;
    uint32_t offsets[GROUP_OFFSETS]; /* In a binary: of the next few in the first one's function. */
    unsigned offset_count;
    GPtrArray *examples; /* Findings in a few other kernels, as unlike each other as may be. */

    uint64_t last_kernel;
};

/* Which findings are alike, as a kernel's findings go by in order. */
struct grouping {
    enum folding folding;
    uint64_t kernel;
    GHashTable *counts; /* Of each key so far in the kernel. */
};

struct grouping grouping_new(enum folding folding);
void grouping_clear(struct grouping *grouping);
void grouping_next_kernel(struct grouping *grouping);
/* The same for findings that belong together, and NULL for one that stands alone. The caller frees it. */
char *grouping_key(struct grouping *grouping, const struct finding *finding);

struct finding_group group_new(const struct grouping *grouping, struct finding *first);
void group_add(struct finding_group *group, const struct grouping *grouping, struct finding *finding);
void group_clear(struct finding_group *group);
/* "12 findings like this, in 3 kernels for gfx90a and gfx942" */
void group_describe(const struct finding_group *group, GString *out);
