/* What the hazard passes need to know of an instruction, worked out once for each distinct one. */
#pragma once

#include "sim/check/hazards/matrix_passes.h"
#include "sim/check/hazards/wait_table.h"
#include "sim/check/inspection.h"

/* An operand, with the rows of the table that it takes part in: a bit for each of the cache's `rows`. */
struct wait_role {
    struct operand_role role;
    uint64_t opens, meets; /* As the first side, and as the second. */
    bool settles;          /* It takes the place of an earlier result in its registers, or waits for that. */
    slot_counts window;    /* The most that any row which it opens asks for. */
};

struct hazard_profile {
    uint64_t opens, meets; /* Of all its roles. */
    uint64_t classes;
    slot_counts fills;
    struct matrix_passes passes;
    bool sets_banks, settles;
    uint8_t role_count;
    struct wait_role roles[];
};

/* For each class or part, the rows that name it on one side. */
struct side_index {
    uint64_t by_class[CLASS_COUNT], by_part[PART_COUNT];
    uint32_t parts; /* Those that any row names. */
};

/* What a thread keeps for a program. */
struct hazard_cache {
    const struct hazard_profile **profiles; /* By instruction id; each NULL until needed. */
    const struct wait_row *rows[MAX_TARGET_ROWS];
    struct side_index first, second;
};

struct hazard_cache *hazard_cache_new(struct arena *arena, const struct program *program);

/* The rows that name one of the classes and one of the parts on that side. */
uint64_t rows_naming_both(const struct side_index *side, uint64_t classes, uint32_t parts);

const struct hazard_profile *hazard_profile_learn(struct inspection *inspection,
                                                  const struct instruction *instruction);

static inline const struct hazard_profile *hazard_profile_at(struct inspection *inspection,
                                                             uint32_t statement)
{
    const struct instruction *instruction = instruction_at(inspection, statement);
    const struct hazard_profile *profile = inspection->workspace->hazard_cache->profiles[instruction->id];
    return profile ? profile : hazard_profile_learn(inspection, instruction);
}
