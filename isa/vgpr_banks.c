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
    if (msbs == 0 || !register_is_vector(operand->reg) || (operand->flags & OPERAND_BANKED))
        return operand->reg;
    return operand->reg +
           BANK_SIZE * (msbs >> (2 * field_of(instruction, operand - instruction->operands)) & 3);
}

/* In MODE the destination's field comes first. */
unsigned banks_in_mode(uint32_t mode)
{
    unsigned fields = mode >> MODE_BANKS_SHIFT & 0xff;
    return fields >> 2 | (fields & 3) << (2 * BANK_DST);
}

uint32_t mode_with_banks(uint32_t mode, unsigned msbs)
{
    unsigned fields = (msbs << 2 | msbs >> (2 * BANK_DST)) & 0xff;
    return (mode & ~(0xffU << MODE_BANKS_SHIFT)) | fields << MODE_BANKS_SHIFT;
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
        return banks_in_mode(operands[1].integer);
    unsigned named = banks_in_mode(((UINT64_C(1) << field.width) - 1) << field.offset);
    return (msbs & ~named) | (banks_in_mode((uint64_t)operands[1].integer << field.offset) & named);
}

static bool is_banked(const struct operand *operand)
{
    return operand->count && register_is_vector(operand->reg);
}

static unsigned fields_used(const struct instruction *instruction)
{
    unsigned used = 0;
    for (const struct instruction *half = instruction; half; half = half->dual)
        for (unsigned i = 0; i < half->operand_count; i++)
            used |= is_banked(&half->operands[i]) ? 3U << 2 * field_of(half, i) : 0;
    return used & 0xff;
}

static struct instruction *half_in_banks(struct program *program, const struct instruction *half,
                                         unsigned msbs)
{
    struct instruction *copy = program_keep_instruction(program, half, instruction_text(half));
    struct operand *operands = (struct operand *)copy->operands;
    for (unsigned i = 0; i < half->operand_count; i++) {
        if (!is_banked(&operands[i]))
            continue;
        operands[i].reg = banked_register(half, &half->operands[i], msbs);
        operands[i].flags |= OPERAND_BANKED;
    }
    return copy;
}

static void assume_settings(const struct program *program, struct bank_setting *settings)
{
    g_autofree bool *is_jumped_to = g_new0(bool, program->statement_count);
    unsigned msbs = 0;
    bool falls_through = true;
    for (uint32_t i = 0; i < program->statement_count; i++) {
        const struct statement *statement = &program->statements[i];
        enum action action = statement->instruction->opcode->action;
        settings[i].msbs = falls_through ? msbs : settings[i].msbs;
        msbs = banks_after(statement->instruction, settings[i].msbs);
        falls_through = instruction_falls_through(statement->instruction);
        uint32_t target = action_has_target(action) ? statement->target : NO_STATEMENT;
        if (target > i && target < program->statement_count && !is_jumped_to[target]) {
            is_jumped_to[target] = true;
            settings[target].msbs = msbs;
        }
    }
}

void program_resolve_banks(struct program *program)
{
    if (program->target->family != FAMILY_GFX125X || program->banks)
        return;
    struct bank_setting *settings =
        ARENA_NEW(&program->arena, struct bank_setting, program->statement_count + 1);
    assume_settings(program, settings);
    for (uint32_t i = program->statement_count; i--;) {
        const struct instruction *instruction = program->statements[i].instruction;
        enum action action = instruction->opcode->action;
        unsigned used = fields_used(instruction), msbs = settings[i].msbs;
        bool keeps_setting = action <= ACTION_BRANCH && action != ACTION_SET_VGPR_MSB;
        settings[i].needed = used | (keeps_setting ? settings[i + 1].needed : 0);
        if (!(msbs & used))
            continue;
        struct instruction *copy = half_in_banks(program, instruction, msbs);
        copy->dual = instruction->dual ? half_in_banks(program, instruction->dual, msbs) : NULL;
        program->statements[i].instruction = copy;
    }
    program->banks = settings;
}
