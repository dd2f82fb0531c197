/* Registers that are chosen at run time: by v_movrel* and its like, and on gfx9 by any vector instruction
 * between s_set_gpr_idx_on and s_set_gpr_idx_off. The index is in M0. */
#pragma once

#include "isa/instruction.h"

enum { GPR_INDEX_MASK = 0xff, GPR_INDEX_MODE_SHIFT = 12, SPLIT_INDEX_MASK = 0x3ff, SPLIT_INDEX_SHIFT = 16 };

/* The bits of M0 that are added to an operand's register; 0 if none are. `mode` is what M0 holds from
 * GPR_INDEX_MODE_SHIFT up while gfx9's indexing is on, and else 0. */
static inline uint32_t index_bits_of(const struct instruction *instruction, const struct operand *operand,
                                     unsigned mode)
{
    enum { MODE_DESTINATION = 3 };
    const struct opcode *opcode = instruction->opcode;
    unsigned position = operand - instruction->operands;
    if (!operand->count || (operand->flags & OPERAND_HIDDEN) || opcode->stem == STEM_GPR_IDX_ON)
        return 0;
    if (opcode->stem == STEM_MOVRELSD_2 || (opcode->stem == STEM_SWAP && (opcode->traits & OPCODE_INDEXED)))
        return SPLIT_INDEX_MASK << (position == 0 ? SPLIT_INDEX_SHIFT : 0);
    if (opcode->traits & OPCODE_INDEXED)
        return opcode->stem != (position == 0 ? STEM_MOVRELS : STEM_MOVRELD) ? UINT32_MAX : 0;
    if (opcode->unit != UNIT_VALU || !register_is_vector(operand->reg))
        return 0;
    unsigned source = 0;
    for (unsigned i = 0; i < position; i++)
        source += !(instruction->operands[i].flags & OPERAND_WRITTEN);
    return mode >> (operand->flags & OPERAND_WRITTEN ? MODE_DESTINATION : source) & 1 ? GPR_INDEX_MASK : 0;
}

static inline uint32_t index_in(uint32_t m0, uint32_t bits)
{
    return bits ? (m0 & bits) >> __builtin_ctz(bits) : 0;
}
