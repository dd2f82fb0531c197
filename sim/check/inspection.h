/* The check of one function: what all the analyses share, and where they leave their findings. */
#pragma once

#include "isa/metadata.h"
#include "sim/check/flow/blocks.h"
#include "sim/check/function_report.h"
#include "sim/check/pairs.h"
#include "sim/effects.h"
#include "sim/findings/rules.h"

/* A tag's bits above its operation. */
enum {
    TAG_POLL = 1 << TAG_OPERATION_BITS, /* Reads at device scope or wider. */
    TAG_FLAG = TAG_POLL << 1,           /* Writes at such a scope, and returns nothing. */
};

/* What a thread keeps from one function to the next. */
struct workspace {
    const struct effects **effects; /* By instruction id; NULL until needed. */
    const struct effects *recent_effects[UNIT_FLAT + 1];
    unsigned effects_variant;
    struct arena arena;
    struct footprint_cache *footprints[2]; /* For each wave size. In that arena; NULL until needed. */
    GHashTable *metadata[2];               /* Without and with the arguments; each NULL until needed. */
    struct hazard_cache *hazard_cache;     /* Likewise. */
    uint32_t *marks,
        last_mark; /* By block: scratch for one search at a time, valid above its starting mark. */
};

struct inspection {
    const struct program *program;
    const struct blocks *blocks;
    const struct function *function;
    const struct check_options *options;
    struct workspace *workspace;
    struct counter_rules rules;
    struct footprint *footprints; /* The workspace's, for this wave size. */
    struct function_report *report;

    const struct footprint *whole; /* Of all that it can reach, once its jumps are followed. */
    struct routine *body;
    GPtrArray *routines;
    GHashTable *routine_by_entry; /* By entry block and link register. */
    GHashTable *edges;            /* Made by the first search: see flow/search.h. */
    GHashTable *jumps;            /* What is known of each routine's computed transfers. */
    uint64_t coroutine_links;     /* A bit for each register pair through which calls do not nest, and so are
                                     taken as jumps. */
    bool guesses_calls;           /* See guess_callees in flow/routine.c. */
    uint64_t actions;             /* A bit for each enum action, and each enum unit, that may be reached. */
    uint32_t units;

    bool calls_unknown; /* It calls, by convention, an address that could be any function's. */

    struct value_lookup *values; /* Both NULL until needed: see paths/. */
    struct path_memory *paths;
    enum { LDS_NOT_ASKED, LDS_ABSENT, LDS_POSSIBLE } lds_absence;

    int64_t budget;      /* Statements that may still be visited. */
    int64_t path_effort; /* Steps that may still be taken to refute and explain findings. */
    unsigned patience;   /* What the limits on that are multiplied by. */
    bool ran_out_of_effort;
    GHashTable *reported;
};

static inline const struct instruction *instruction_at(const struct inspection *inspection,
                                                       uint32_t statement)
{
    return inspection->program->statements[statement].instruction;
}

const struct effects *inspection_learn_effects(struct inspection *inspection,
                                               const struct instruction *instruction);

static inline const struct effects *effects_for(struct inspection *inspection,
                                                const struct instruction *instruction)
{
    const struct effects *effects = inspection->workspace->effects[instruction->id];
    return effects ? effects : inspection_learn_effects(inspection, instruction);
}

static inline bool inspection_has(const struct inspection *inspection, enum action action)
{
    return inspection->actions >> action & 1;
}

/* NULL if the function has none that can be read. The arguments take long to read, so ask only in need. */
const struct kernel_metadata *inspection_metadata(const struct inspection *inspection, bool with_arguments);

/* Reserves `count` marks, and returns the first. Every mark that a block has now is below it. */
uint32_t inspection_fresh_marks(struct inspection *inspection, uint32_t count);
/* False, with the function reported as undecided, once the work has grown out of all proportion. */
bool inspection_spend(struct inspection *inspection, uint32_t statements);

/* A map, in order, from statements to what it frees with `free_value`. */
GTree *statement_tree_new(GDestroyNotify free_value);

/* NULL if the statement already has a finding of this rule, since loops are visited more than once. */
G_GNUC_PRINTF(5, 6)
struct finding *inspection_report(struct inspection *inspection, const struct rule *rule, uint32_t statement,
                                  const struct operand *operand, const char *format, ...);
/* Takes ownership of the repair's code. */
void inspection_add_repair(struct inspection *inspection, struct repair repair);
/* Suggests the wait before the finding's statement, and records it as a repair. */
void inspection_mend(struct inspection *inspection, struct finding *finding, const struct wait *wait);
/* The same for other instructions, one a line. */
void inspection_mend_with(struct inspection *inspection, struct finding *finding, const char *code);
