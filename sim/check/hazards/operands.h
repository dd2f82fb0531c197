/* What the pipeline hazards ask about an instruction's operands. */
#pragma once

#include "sim/check/inspection.h"

/* A bit for each register below REG_FLAT_SCRATCH. */
__extension__ typedef unsigned __int128 scalar_set;

struct scalar_use {
    scalar_set read, written;
};

static inline scalar_set scalars_from(unsigned first, unsigned count)
{
    return (((scalar_set)1 << count) - 1) << first;
}

static inline unsigned lowest_scalar(scalar_set set)
{
    return (uint64_t)set ? __builtin_ctzll((uint64_t)set) : 64 + __builtin_ctzll((uint64_t)(set >> 64));
}

static inline struct scalar_use scalar_use_of(const struct instruction *instruction, bool wave64)
{
    struct scalar_use use = {0};
    for (; instruction; instruction = instruction->dual)
        for (unsigned i = 0; i < instruction->operand_count; i++) {
            const struct operand *operand = &instruction->operands[i];
            if (operand->reg >= REG_FLAT_SCRATCH || !operand->count)
                continue;
            scalar_set set = scalars_from(operand->reg, operand_width(operand, wave64));
            use.read |= operand->flags & OPERAND_READ ? set : 0;
            use.written |= operand->flags & OPERAND_WRITTEN ? set : 0;
        }
    return use;
}

/* The first operand that has the register and one of the flags, or NULL. */
const struct operand *operand_with(const struct instruction *instruction, unsigned reg, unsigned flags);

/* Notes the nearest instruction before the finding's, in a unit of the set, that uses the register in that
 * way. */
void note_earlier_use(const struct inspection *inspection, struct finding *finding, uint32_t units,
                      unsigned reg, unsigned flags, const char *message);

/* The units that read their operands some time after they issue. */
enum {
    LATE_READING_UNITS = 1 << UNIT_DS | 1 << UNIT_BUFFER | 1 << UNIT_IMAGE | 1 << UNIT_GLOBAL |
                         1 << UNIT_SCRATCH | 1 << UNIT_FLAT
};

/* Such a read is over once the counters that the instruction joined have been waited down to zero. */
enum { LATE_READ_COUNTERS = COUNTER_BVH + 1 };
