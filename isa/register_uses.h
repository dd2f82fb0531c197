/* The registers that an instruction reads and writes: in both halves of a VOPD pair, spelt out or hidden.
 *
 *     FOR_EACH_USE (use, instruction, wave64, OPERAND_WRITTEN)
 *         forget(use.first, use.count);
 */
#pragma once

#include "isa/instruction.h"

enum register_halves { HALF_LOW = 1, HALF_HIGH = 2, HALF_BOTH = HALF_LOW | HALF_HIGH };

struct operand_use {
    const struct instruction *half; /* The instruction itself, or its `dual`. */
    const struct operand *operand;
    unsigned first, count; /* A lane mask counts two in wave64. On gfx125x, see also banked_register(). */
    unsigned next;
};

static inline bool operand_use_next(struct operand_use *use, bool wave64, unsigned access)
{
    for (; use->half; use->half = use->half->dual, use->next = 0) {
        while (use->next < use->half->operand_count) {
            const struct operand *operand = &use->half->operands[use->next++];
            if (operand->count && (operand->flags & access)) {
                use->operand = operand;
                use->first = operand->reg;
                use->count = operand_width(operand, wave64);
                return true;
            }
        }
    }
    return false;
}

/* `access` is OPERAND_READ, OPERAND_WRITTEN or both. The loop is a single one, so `break` leaves it. */
#define FOR_EACH_USE(use, instruction, wave64, access) \
    for (struct operand_use use = {.half = (instruction)}; operand_use_next(&(use), wave64, access);)

static inline bool use_covers(const struct operand_use *use, unsigned reg)
{
    return reg - use->first < use->count;
}

/* Which 16-bit halves of its register an operand names. */
static inline enum register_halves operand_halves(const struct operand *operand)
{
    return operand->flags & OPERAND_LOW ? HALF_LOW : operand->flags & OPERAND_HIGH ? HALF_HIGH : HALF_BOTH;
}

/* Whether any of `count` registers from `first` is read or written, as `access` asks. */
static inline bool instruction_uses(const struct instruction *instruction, bool wave64, unsigned access,
                                    unsigned first, unsigned count)
{
    FOR_EACH_USE(use, instruction, wave64, access)
        if (use.first < first + count && first < use.first + use.count)
            return true;
    return false;
}
