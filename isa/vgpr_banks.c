#include "isa/vgpr_banks.h"

/* In the order of their two-bit fields. */
enum bank_field { BANK_SRC0, BANK_SRC1, BANK_SRC2, BANK_DST, BANK_NONE };

enum { BANK_SIZE = 256, MODE_BANKS_SHIFT = 12 };

static enum bank_field field_of(const struct instruction *instruction, unsigned index)
{
    const struct opcode *opcode = instruction->opcode;
    /* A buffer store's data and an async load's LDS address sit where a destination would. */
    bool has_dst = (instruction->operands[0].flags & OPERAND_WRITTEN) || opcode->unit == UNIT_BUFFER ||
                   opcode->action == ACTION_ASYNC_TO_LDS;
    if (opcode->stem == STEM_LOAD_SCALE)
        return BANK_NONE;
    if (has_dst && index == 0)
        return BANK_DST;
    bool has_carry_out = index > 1 && (instruction->operands[1].flags & OPERAND_WRITTEN) &&
                         !register_is_vector(instruction->operands[1].reg);
    bool lacks_address = opcode->traits & OPCODE_ADDS_LANE;
    unsigned source = index - has_dst - has_carry_out + lacks_address;
    return source <= BANK_SRC2 ? (enum bank_field)source : BANK_NONE;
}

unsigned banked_register(const struct instruction *instruction, const struct operand *operand, unsigned msbs)
{
    if (msbs == 0 || !register_is_vector(operand->reg))
        return operand->reg;
    return operand->reg +
           BANK_SIZE * (msbs >> (2 * field_of(instruction, operand - instruction->operands)) & 3);
}

/* In MODE the destination's field comes first. */
static unsigned from_mode(uint64_t mode)
{
    unsigned fields = mode >> MODE_BANKS_SHIFT & 0xff;
    return fields >> 2 | (fields & 3) << (2 * BANK_DST);
}

unsigned banks_after(const struct instruction *instruction, unsigned msbs)
{
    const struct operand *operands = instruction->operands;
    /* The upper byte only records the previous setting. */
    if (instruction->opcode->action == ACTION_SET_VGPR_MSB)
        return operands[0].integer & 0xff;
    if (instruction->opcode->action != ACTION_SET_MODE || operands[1].kind != OPERAND_INTEGER)
        return msbs;
    struct hwreg_field field = hwreg_decode(operands[0].integer);
    if (field.id != HWREG_MODE)
        return msbs;
    if (instruction->opcode->traits & OPCODE_SETS_ALL_BANKS)
        return from_mode(operands[1].integer);
    unsigned named = from_mode(((UINT64_C(1) << field.width) - 1) << field.offset);
    return (msbs & ~named) | (from_mode((uint64_t)operands[1].integer << field.offset) & named);
}
