#include "sim/check/values/formulas.h"

#include "isa/indexing.h"
#include "isa/register_uses.h"
#include "isa/vgpr_banks.h"
#include "sim/check/values/arithmetic.h"

enum { MODE_BANKS_SHIFT = 12, LARGEST_ARGUMENT_OFFSET = 1 << 20 };

static const struct value *word_leaf(struct value_store *store, enum value_kind kind, uint32_t number)
{
    return value_leaf(store, (struct value){kind, number, .numbers = ALL_NUMBERS});
}

const struct value *value_special(struct value_store *store, enum special_source source)
{
    return word_leaf(store, VALUE_SPECIAL, source);
}

const struct value *value_code_address(struct value_store *store, uint32_t address)
{
    return value_with(store, VALUE_ADD, word_leaf(store, VALUE_CODE, 0), address);
}

bool value_is_code_address(const struct value *value, uint32_t *address)
{
    value = value_base(value, address);
    return value->kind == VALUE_CODE && value->number == 0;
}

static const struct value *constant_word(struct value_store *store, const struct operand *operand,
                                         unsigned word)
{
    /* How a literal with its top bit set is extended depends on the instruction and the generation. */
    int64_t number = operand->integer;
    if (word && operand_is_literal(operand) && number >= INT32_MIN && number <= UINT32_MAX &&
        (number & SIGN_BIT))
        return NULL;
    return value_constant(store, (uint64_t)number >> 32 * word);
}

static bool has_wide_operand(const struct opcode *opcode)
{
    return type_bits(opcode->type) == 64 || type_bits(opcode->source_type) == 64;
}

const struct value *formula_source(const struct register_reader *reader, const struct instruction *half,
                                   const struct operand *operand, unsigned word)
{
    if (operand->flags & (OPERAND_NEG | OPERAND_ABS | OPERAND_SEXT | OPERAND_LOW | OPERAND_HIGH))
        return NULL;
    union {
        float real;
        uint32_t bits;
    } single;
    switch (operand->kind) {
    case OPERAND_REGISTER:
        if (word >= operand_width(operand, reader->wave64))
            return value_constant(reader->store, 0);
        return reader->read(reader->context, banked_register(half, operand, reader->vgpr_msbs) + word);
    case OPERAND_INTEGER:
        return word < 2 ? constant_word(reader->store, operand, word) : NULL;
    case OPERAND_FLOAT:
        single.real = operand->real;
        return has_wide_operand(half->opcode) ? NULL : value_constant(reader->store, single.bits);
    case OPERAND_SOURCE:
        /* The others, such as VCCZ, change as the wave runs. */
        if (operand->integer > SOURCE_PRIVATE_LIMIT)
            return NULL;
        if (has_wide_operand(half->opcode) && word == 0)
            return operand->integer == SOURCE_SHARED_BASE || operand->integer == SOURCE_PRIVATE_BASE
                       ? value_constant(reader->store, 0)
                       : NULL;
        return value_special(reader->store, operand->integer);
    default:
        return value_constant(reader->store, 0);
    }
}

static void read_mask(const struct register_reader *reader, unsigned reg, const struct value *mask[2])
{
    mask[0] = reader->read(reader->context, reg);
    mask[1] = reader->wave64 ? reader->read(reader->context, reg + 1) : value_constant(reader->store, 0);
}

const struct value *formula_branch(const struct register_reader *reader, const struct instruction *branch)
{
    enum stem stem = branch->opcode->stem;
    const struct value *is_zero, *mask[2];
    if (stem < STEM_CBRANCH_SCC0 || stem > STEM_CBRANCH_EXECNZ)
        return NULL;
    if (stem <= STEM_CBRANCH_SCC1) {
        is_zero = value_not(reader->store, reader->read(reader->context, REG_SCC));
    } else {
        read_mask(reader, stem <= STEM_CBRANCH_VCCNZ ? REG_VCC : REG_EXEC, mask);
        is_zero = arithmetic_is_zero(reader->store, mask);
    }
    bool on_zero = stem == STEM_CBRANCH_SCC0 || stem == STEM_CBRANCH_VCCZ || stem == STEM_CBRANCH_EXECZ;
    return on_zero ? is_zero : value_not(reader->store, is_zero);
}

/* Everything that it reads but a vector instruction's EXEC, in order. False if any of it is not known. */
static bool gather_sources(const struct register_reader *reader, const struct instruction *half,
                           struct arithmetic *arithmetic)
{
    unsigned count = 0;
    for (const struct operand *operand = half->operands; operand < half->operands + half->operand_count;
         operand++) {
        bool is_hidden = operand->flags & OPERAND_HIDDEN;
        if (((operand->flags & OPERAND_WRITTEN) && !(operand->flags & OPERAND_READ)) ||
            (is_hidden && operand->reg == REG_EXEC && half->opcode->unit == UNIT_VALU))
            continue;
        if (count == MAX_ARITHMETIC_SOURCES)
            return false;
        const struct value **words = arithmetic->sources[count++];
        bool has_high = has_wide_operand(half->opcode) || operand_width(operand, reader->wave64) > 1;
        words[0] = formula_source(reader, half, operand, 0);
        words[1] = has_high ? formula_source(reader, half, operand, 1) : value_constant(reader->store, 0);
        if (!words[0] || !words[1])
            return false;
    }
    return true;
}

/* A kernel's arguments never change, so each word of them is one value however often it is loaded. */
static const struct value *load_argument(const struct register_reader *reader, const struct instruction *load,
                                         unsigned word)
{
    const struct opcode *opcode = load->opcode;
    if (opcode->action != ACTION_LOAD || opcode->access.size < 4 || load->operands[1].count != 2 ||
        load->explicit_count != 3 || instruction_has(load, MODIFIER_SCALE_OFFSET))
        return NULL;
    uint32_t offset;
    const struct value *base = value_base(formula_source(reader, load, &load->operands[1], 0), &offset);
    if (base->kind != VALUE_ARGUMENTS || base->number != 0)
        return NULL;
    const struct value *further = formula_source(reader, load, &load->operands[2], 0);
    if (!further || !value_is_constant(further))
        return NULL;
    offset += further->number + instruction_modifier(load, MODIFIER_OFFSET, 0) + 4 * word;
    return offset < LARGEST_ARGUMENT_OFFSET && offset % 4 == 0
               ? word_leaf(reader->store, VALUE_ARGUMENT, offset)
               : NULL;
}

static const struct value *move_across_lanes(const struct register_reader *reader,
                                             const struct instruction *half)
{
    struct value_store *store = reader->store;
    const struct value *source = NULL, *exec[2];
    if (half->opcode->stem == STEM_READFIRSTLANE) {
        read_mask(reader, REG_EXEC, exec);
        source = formula_source(reader, half, &half->operands[1], 0);
        return source ? value_in_first_lane(store, source, exec) : NULL;
    }
    const struct value *lane = formula_source(reader, half, &half->operands[2], 0);
    if (!lane || !register_is_vector(half->operands[1].reg))
        return NULL;
    return reader->read_lane(reader->context, banked_register(half, &half->operands[1], reader->vgpr_msbs),
                             value_with(store, VALUE_AND, lane, reader->wave64 ? 63 : 31));
}

/* Two registers change places: whole, or the odd rows of the first with the even rows of the second. */
static const struct value *swap_registers(const struct register_reader *reader,
                                          const struct instruction *half, const struct operand *result)
{
    struct value_store *store = reader->store;
    bool is_first = result == half->operands;
    const struct value *own = formula_source(reader, half, result, 0), *exec[2];
    const struct value *other = formula_source(reader, half, &half->operands[is_first], 0);
    if (half->opcode->stem == STEM_SWAP || !own || !other)
        return own ? other : NULL;
    read_mask(reader, REG_EXEC, exec);
    if (!value_is(value_lane_is_in(store, exec, reader->wave64), 1))
        return NULL;
    unsigned row = opcode_matches(half->opcode, "permlane32_swap") ? 32 : 16;
    const struct value *lane = value_lane(store, reader->wave64);
    const struct value *is_even = value_within(store, value_with(store, VALUE_AND, lane, row), 0, 0);
    other = value_in_lane(store, other, value_with(store, VALUE_XOR, lane, row));
    return value_select(store, is_even, is_first ? own : other, is_first ? other : own);
}

static const struct value *compute(const struct register_reader *reader, const struct instruction *half,
                                   const struct operand *result, unsigned word)
{
    const struct opcode *opcode = half->opcode;
    struct arithmetic arithmetic = {reader->store, opcode, reader->wave64,
                                    instruction_modifier(half, MODIFIER_BITOP3, 0)};
    if (half->modifier_count > (arithmetic.truth_table != 0) ||
        (result->flags & (OPERAND_LOW | OPERAND_HIGH)))
        return NULL;
    if (opcode->stem == STEM_READFIRSTLANE || opcode->stem == STEM_READLANE)
        return move_across_lanes(reader, half);
    if ((opcode->stem == STEM_SWAP && !(opcode->traits & OPCODE_INDEXED)) ||
        opcode->stem == STEM_PERMLANE_SWAP)
        return swap_registers(reader, half, result);
    if (!arithmetic_is_known(opcode) || !gather_sources(reader, half, &arithmetic))
        return NULL;
    if (opcode->unit == UNIT_VALU && !register_is_vector(result->reg)) {
        const struct value *test = arithmetic_flag(&arithmetic);
        return test ? value_binary(reader->store, VALUE_AND, value_ballot(reader->store, test, word),
                                   reader->read(reader->context, REG_EXEC + word))
                    : NULL;
    }
    if (result->reg == REG_SCC)
        return arithmetic_flag(&arithmetic);
    if (opcode->stem == STEM_SAVEEXEC && !(result->flags & OPERAND_HIDDEN))
        return reader->read(reader->context, REG_EXEC + word);
    return word <= has_wide_operand(opcode) ? arithmetic_result(&arithmetic, word) : NULL;
}

/* The register with the bits of `mask` replaced. */
static const struct value *set_bits(const struct register_reader *reader, unsigned reg, uint32_t mask,
                                    const struct value *bits)
{
    bits = value_with(reader->store, VALUE_AND, bits, mask);
    if (mask == UINT32_MAX)
        return bits;
    return value_binary(reader->store, VALUE_OR,
                        value_with(reader->store, VALUE_AND, reader->read(reader->context, reg), ~mask),
                        bits);
}

/* gfx9 keeps the index in the low byte of M0, and the operands that it applies to further up. */
static const struct value *set_index(const struct register_reader *reader,
                                     const struct instruction *instruction)
{
    enum stem stem = instruction->opcode->stem;
    const struct value *index = formula_source(reader, instruction, &instruction->operands[0], 0);
    if (!index)
        return NULL;
    uint32_t mask = (stem == STEM_GPR_IDX_MODE ? 0 : GPR_INDEX_MASK) |
                    (stem == STEM_GPR_IDX_IDX ? 0 : 0xf << GPR_INDEX_MODE_SHIFT);
    uint32_t mode = instruction->operands[instruction->explicit_count - 1].integer << GPR_INDEX_MODE_SHIFT;
    return set_bits(reader, REG_M0, mask,
                    value_with(reader->store, VALUE_OR,
                               value_with(reader->store, VALUE_AND, index, GPR_INDEX_MASK), mode));
}

static bool sets_banks(const struct target *target, const struct instruction *instruction)
{
    if (instruction->opcode->action != ACTION_SET_MODE || target->family != FAMILY_GFX125X)
        return instruction->opcode->action == ACTION_SET_VGPR_MSB;
    struct hwreg_field field = hwreg_decode(instruction->operands[0].integer);
    return field.id == HWREG_MODE &&
           (((instruction->opcode->traits & OPCODE_SETS_ALL_BANKS) &&
             instruction->operands[1].kind == OPERAND_INTEGER) ||
            (field.offset < MODE_BANKS_SHIFT + 8 && field.offset + field.width > MODE_BANKS_SHIFT));
}

static const struct value *banks_set(const struct register_reader *reader,
                                     const struct instruction *instruction)
{
    struct value_store *store = reader->store;
    if (instruction->opcode->action == ACTION_SET_VGPR_MSB ||
        instruction->operands[1].kind == OPERAND_INTEGER)
        return set_bits(reader, REG_BANKS, ~(banks_after(instruction, 0) ^ banks_after(instruction, 0xff)),
                        value_constant(store, banks_after(instruction, 0)));
    struct hwreg_field field = hwreg_decode(instruction->operands[0].integer);
    uint32_t written = (UINT32_MAX >> (32 - field.width)) << field.offset >> MODE_BANKS_SHIFT & 0xff;
    const struct value *source = formula_source(reader, instruction, &instruction->operands[1], 0);
    if (!source)
        return NULL;
    source = value_with(store, VALUE_SHIFT_RIGHT, value_with(store, VALUE_SHIFT_LEFT, source, field.offset),
                        MODE_BANKS_SHIFT);
    /* MODE has the destination's bank first, and s_set_vgpr_msb has it last. */
    source = value_binary(store, VALUE_OR,
                          value_with(store, VALUE_SHIFT_RIGHT, value_with(store, VALUE_AND, source, 0xfc), 2),
                          value_with(store, VALUE_SHIFT_LEFT, value_with(store, VALUE_AND, source, 3), 6));
    return set_bits(reader, REG_BANKS, ~0xffU | written >> 2 | (written & 3) << 6, source);
}

static const struct value *result_in(const struct register_reader *reader, const struct statement *statement,
                                     const struct operand_use *use, unsigned word)
{
    const struct opcode *opcode = use->half->opcode;
    if (opcode->action == ACTION_GET_PC || action_is_call(opcode->action))
        return word ? word_leaf(reader->store, VALUE_CODE, 1)
                    : value_code_address(reader->store, statement->address + use->half->size);
    if (opcode->stem == STEM_GPR_IDX_ON || opcode->stem == STEM_GPR_IDX_IDX ||
        opcode->stem == STEM_GPR_IDX_MODE)
        return set_index(reader, use->half);
    if (opcode->unit == UNIT_SMEM)
        return load_argument(reader, use->half, word);
    return opcode->unit == UNIT_SALU || opcode->unit == UNIT_VALU
               ? compute(reader, use->half, use->operand, word)
               : NULL;
}

const struct value *formula_result(const struct register_reader *reader, const struct statement *statement,
                                   unsigned reg)
{
    const struct value *result = NULL;
    if (reg == REG_BANKS)
        return banks_set(reader, statement->instruction);
    /* Where two operands are one register, the hidden one is written last. */
    FOR_EACH_USE(use, statement->instruction, reader->wave64, OPERAND_WRITTEN) {
        unsigned word = reg - use_in_bank(&use, reader->vgpr_msbs);
        if (word < use.count)
            result = result_in(reader, statement, &use, word);
    }
    return result && result->depth <= MAX_VALUE_DEPTH ? result : NULL;
}

unsigned formula_writes(const struct register_reader *reader, const struct instruction *instruction,
                        struct register_run runs[MAX_WRITTEN_RUNS])
{
    const struct opcode *opcode = instruction->opcode;
    bool is_indexed = (opcode->traits & OPCODE_INDEXED) && opcode->stem != STEM_MOVRELS;
    unsigned count = 0;
    FOR_EACH_USE(use, instruction, reader->wave64, OPERAND_WRITTEN) {
        unsigned first = use_in_bank(&use, reader->vgpr_msbs);
        unsigned end = register_is_vector(first) ? REG_AGPR : REG_TTMP;
        g_assert(count + 1 < MAX_WRITTEN_RUNS);
        runs[count++] = (struct register_run){first, is_indexed && first < end ? end - first : use.count};
    }
    /* Between these two, any vector instruction may write anywhere. */
    if (opcode->stem == STEM_GPR_IDX_ON || opcode->stem == STEM_GPR_IDX_OFF)
        runs[count++] = (struct register_run){REG_VGPR, REG_COUNT - REG_VGPR};
    else if (sets_banks(reader->target, instruction))
        runs[count++] = (struct register_run){REG_BANKS, 1};
    return count;
}
