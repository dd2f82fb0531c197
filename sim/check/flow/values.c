#include "sim/check/flow/values.h"

#include "isa/vgpr_banks.h"

enum { ID_BITS = 10, LARGEST_KERNARG = 8192 };

typedef struct value_range (*binary_operation)(struct value_range a, struct value_range b);

static struct value_range first_of(struct value_range a, G_GNUC_UNUSED struct value_range b)
{
    return a;
}

static struct value_range multiply_24(struct value_range a, struct value_range b)
{
    bool fits = a.most < 1 << 23 && b.most < 1 << 23;
    return fits ? range_multiply(a, b) : range_unknown();
}

static struct value_range shift_right_signed(struct value_range a, struct value_range b)
{
    return a.most <= INT32_MAX ? range_shift_right(a, b) : range_unknown();
}

static struct value_range keep_low_bits(struct value_range a, struct value_range count)
{
    return range_is_constant(count) ? range_and(a, range_constant((UINT32_C(1) << count.least % 32) - 1))
                                    : range_unknown();
}

static struct value_range absolute(struct value_range a, G_GNUC_UNUSED struct value_range b)
{
    return range_is_constant(a) ? range_constant(a.least > INT32_MAX ? -a.least : a.least) : range_unknown();
}

static struct value_range sign_extend_16(struct value_range a, G_GNUC_UNUSED struct value_range b)
{
    return range_is_constant(a) ? range_constant((int16_t)a.least) : range_unknown();
}

/* Adds the lanes below this one, of which work-item 0 has none. */
static struct value_range count_lanes(G_GNUC_UNUSED struct value_range mask, struct value_range start)
{
    return range_add(start, range_of_ids(32));
}

static struct value_range at_least(struct value_range a, struct value_range b)
{
    return range_is_constant(a) && range_is_constant(b) ? range_constant((int32_t)a.least >= (int32_t)b.least)
                                                        : range_unknown();
}

/* The result is then(first(a, b), c) for sources a, b and c. Of a 64-bit result, this gives the low word. */
static const struct range_formula {
    binary_operation first, then;
    bool reversed;
} formulas[STEM_COUNT] = {
    [STEM_MOV] = {first_of},
    [STEM_READFIRSTLANE] = {first_of},
    [STEM_MOVK] = {sign_extend_16},
    [STEM_ADD] = {range_add},
    [STEM_SUB] = {range_subtract},
    [STEM_SUBREV] = {range_subtract, NULL, true},
    [STEM_LSHL] = {range_shift_left},
    [STEM_LSHLREV] = {range_shift_left, NULL, true},
    [STEM_LSHR] = {range_shift_right},
    [STEM_LSHRREV] = {range_shift_right, NULL, true},
    [STEM_ASHR] = {shift_right_signed},
    [STEM_ASHRREV] = {shift_right_signed, NULL, true},
    [STEM_AND] = {range_and},
    [STEM_OR] = {range_or},
    [STEM_XOR] = {range_xor},
    [STEM_MUL] = {range_multiply},
    [STEM_MAD] = {range_multiply, range_add},
    [STEM_LSHL_ADD] = {range_shift_left, range_add},
    [STEM_ADD_LSHL] = {range_add, range_shift_left},
    [STEM_LSHL_OR] = {range_shift_left, range_or},
    [STEM_AND_OR] = {range_and, range_or},
    [STEM_OR3] = {range_or, range_or},
    [STEM_ADD3] = {range_add, range_add},
    [STEM_XOR_ADD] = {range_xor, range_add},
    [STEM_BFE] = {range_shift_right, keep_low_bits},
    [STEM_CSELECT] = {range_union},
    [STEM_CNDMASK] = {range_union},
    [STEM_MIN] = {range_union},
    [STEM_MAX] = {range_union},
    [STEM_MBCNT_LO] = {count_lanes},
    [STEM_MBCNT_HI] = {count_lanes},
    [STEM_ABS] = {absolute},
    [STEM_CMP] = {at_least},
};

static struct range_formula formula_of(const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    struct range_formula formula = formulas[opcode->stem];
    bool is_scalar = opcode->unit == UNIT_SALU,
         applies = opcode->source_type == U32 || opcode->source_type == I32;
    if (opcode->source_type == U24 || opcode->source_type == I24)
        return (struct range_formula){formula.first ? multiply_24 : NULL, formula.then};
    if (opcode->type == U64 && opcode->source_type == U64)
        applies = opcode->stem == STEM_MOV || opcode->stem == STEM_ADD || opcode->stem == STEM_SUB;
    if (opcode->stem == STEM_BFE)
        applies = !is_scalar && opcode->type == U32;
    if (opcode->stem == STEM_CMP)
        applies = is_scalar && opcode->type == I32 && opcode->relation == (RELATION_GREATER | RELATION_EQUAL);
    return applies && opcode->type != I64 ? formula : (struct range_formula){0};
}

struct value_range scalar_values_read(const struct scalar_values *scalars, const struct operand *operand)
{
    if (operand->flags & (OPERAND_NEG | OPERAND_ABS | OPERAND_SEXT | OPERAND_LOW | OPERAND_HIGH))
        return range_unknown();
    if (operand->kind == OPERAND_REGISTER)
        return operand->reg <= REG_SCC ? scalars->of[operand->reg] : range_unknown();
    if (operand->kind == OPERAND_INTEGER)
        return range_constant(operand->integer);
    return operand->kind == OPERAND_NULL || operand->kind == OPERAND_OFF ? range_constant(0)
                                                                         : range_unknown();
}

struct value_range values_read(const struct values *values, const struct instruction *instruction,
                               const struct operand *operand)
{
    unsigned vector = banked_register(instruction, operand, values->vgpr_msbs) - REG_VGPR;
    bool is_plain = !(operand->flags & ~(OPERAND_READ | OPERAND_WRITTEN));
    return operand->count && vector < TRACKED_VGPRS && is_plain
               ? values->vectors[vector]
               : scalar_values_read(&values->scalars, operand);
}

/* `values` is NULL where only scalars are tracked. */
static struct value_range result_of(const struct scalar_values *scalars, const struct values *values,
                                    const struct instruction *instruction)
{
    struct range_formula formula = formula_of(instruction);
    if (!formula.first || instruction->modifier_count)
        return range_unknown();
    struct value_range sources[3] = {0};
    unsigned count = 0;
    for (unsigned i = 0; i < instruction->explicit_count && count < G_N_ELEMENTS(sources); i++) {
        const struct operand *operand = &instruction->operands[i];
        if (!(operand->flags & OPERAND_WRITTEN))
            sources[count++] =
                values ? values_read(values, instruction, operand) : scalar_values_read(scalars, operand);
    }
    struct value_range result = formula.first(sources[formula.reversed], sources[!formula.reversed]);
    return formula.then ? formula.then(result, sources[2]) : result;
}

/* A kernel's arguments are the same for all its waves, so each word of them is a base. */
static void load_arguments(struct scalar_values *scalars, const struct instruction *instruction,
                           struct value_range pointer)
{
    const struct operand *operands = instruction->operands;
    uint64_t offset = (uint64_t)pointer.least + operands[2].integer;
    if (pointer.base != BASE_KERNARG_POINTER || pointer.least != pointer.most ||
        operands[2].kind != OPERAND_INTEGER || offset > LARGEST_KERNARG || instruction->modifier_count ||
        instruction->opcode->access.size < 4)
        return;
    for (unsigned i = 0; i < operands[0].count; i++) {
        scalars->of[operands[0].reg + i] = range_constant(0);
        scalars->of[operands[0].reg + i].base = BASE_KERNARG + offset + 4 * i;
    }
}

static void write_scalars(struct scalar_values *scalars, const struct instruction *instruction,
                          struct value_range result)
{
    bool is_load = instruction->opcode->unit == UNIT_SMEM && instruction->opcode->action == ACTION_LOAD;
    struct value_range pointer = is_load ? scalar_values_read(scalars, &instruction->operands[1]) : result;
    /* The result goes to the first operand, or for a compare to SCC, which comes last. */
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const struct operand *operand = &instruction->operands[i];
        if (!(operand->flags & OPERAND_WRITTEN) || !operand->count || register_is_vector(operand->reg))
            continue;
        for (unsigned k = 0; k < operand_width(operand, true); k++)
            scalars->of[operand->reg + k] =
                k == 0 && (i == 0 || !instruction->has_result) ? result : range_unknown();
    }
    if (is_load)
        load_arguments(scalars, instruction, pointer);
    if (instruction->opcode->traits & OPCODE_INDEXED && instruction->opcode->unit == UNIT_SALU)
        scalar_values_forget(scalars);
}

void scalar_values_forget(struct scalar_values *scalars)
{
    struct value_range unknown = range_unknown();
    for (size_t i = 0; i < G_N_ELEMENTS(scalars->of); i++)
        scalars->of[i] = unknown;
}

void scalar_values_step(struct scalar_values *scalars, const struct statement *statement)
{
    const struct instruction *instruction = statement->instruction;
    if (!instruction->writes_scalar)
        return;
    bool gets_pc = instruction->opcode->action == ACTION_GET_PC;
    write_scalars(scalars, instruction,
                  gets_pc ? range_constant(statement->address + instruction->size)
                          : result_of(scalars, NULL, instruction));
}

static void forget_vectors(struct values *values, bool only_partly_written)
{
    for (unsigned i = 0; i < TRACKED_VGPRS; i++)
        if (!only_partly_written || values->partly_written[i])
            values->vectors[i] = range_unknown();
}

void values_forget(struct values *values)
{
    *values = (struct values){.exec_narrowed = true};
    scalar_values_forget(&values->scalars);
    forget_vectors(values, false);
}

void values_launch(struct values *values, const struct target *target, const struct function *kernel,
                   unsigned workgroup_size)
{
    const uint32_t *field = kernel->descriptor.field;
    *values = (struct values){0};
    for (unsigned reg = 0; reg < REG_VGPR + TRACKED_VGPRS; reg++) {
        struct value_range own = range_constant(0);
        own.base = BASE_ENTRY_REGISTER + reg;
        /* Scalars past the user's, and the trap registers, differ from wave to wave. */
        if (register_is_vector(reg))
            values->vectors[reg - REG_VGPR] = own;
        else if (reg <= REG_SCC)
            values->scalars.of[reg] = reg < field[DESCRIPTOR_USER_SGPR_COUNT] ? own : range_unknown();
    }
    unsigned pointer = 4 * field[DESCRIPTOR_PRIVATE_SEGMENT_BUFFER] +
                       2 * (field[DESCRIPTOR_DISPATCH_PTR] + field[DESCRIPTOR_QUEUE_PTR]);
    if ((field[DESCRIPTOR_KERNARG_SEGMENT_PTR] || !kernel->has_descriptor) && pointer < REG_VCC) {
        values->scalars.of[pointer] = range_constant(0);
        values->scalars.of[pointer].base = BASE_KERNARG_POINTER;
    }
    bool ids_are_packed = target->family >= FAMILY_GFX11 || (target->features & TARGET_GFX90A);
    unsigned further_ids = MIN(field[DESCRIPTOR_WORKITEM_ID], 2);
    values->vectors[0] = range_of_ids(ids_are_packed && further_ids ? (1U << ID_BITS * (further_ids + 1)) - 1
                                                                    : workgroup_size - 1);
    for (unsigned i = 1; i <= further_ids && !ids_are_packed; i++)
        values->vectors[i] = range_of_ids(workgroup_size - 1);
}

static void write_vectors(struct values *values, const struct instruction *instruction,
                          struct value_range result)
{
    const struct opcode *opcode = instruction->opcode;
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const struct operand *operand = &instruction->operands[i];
        if (!(operand->flags & OPERAND_WRITTEN))
            continue;
        if (operand->reg == REG_EXEC || operand->reg == REG_EXEC + 1) {
            values->exec_narrowed = true;
            if (opcode->unit != UNIT_VALU &&
                !(opcode->stem == STEM_SAVEEXEC && opcode->operation == STEM_AND))
                forget_vectors(values, true);
        }
        unsigned first = banked_register(instruction, operand, values->vgpr_msbs) - REG_VGPR;
        for (unsigned k = 0; k < operand->count && first < TRACKED_VGPRS - k; k++) {
            values->vectors[first + k] = i == 0 && k == 0 ? result : range_unknown();
            values->partly_written[first + k] = values->exec_narrowed;
        }
    }
    if (instruction->opcode->traits & OPCODE_INDEXED)
        forget_vectors(values, false);
}

void values_step(struct values *values, const struct statement *statement)
{
    const struct instruction *instruction = statement->instruction, *dual = instruction->dual;
    struct value_range result = result_of(&values->scalars, values, instruction);
    if (dual)
        write_vectors(values, dual, result_of(&values->scalars, values, dual));
    write_vectors(values, instruction, result);
    write_scalars(&values->scalars, instruction, result);
    if (instruction->opcode->action == ACTION_SET_VGPR_MSB || values->vgpr_msbs)
        values->vgpr_msbs = banks_after(instruction, values->vgpr_msbs);
}

static bool join_range(struct value_range *into, struct value_range from, bool widen)
{
    if (memcmp(into, &from, sizeof from) == 0)
        return false;
    struct value_range both = range_union(*into, from);
    if (widen && (both.least != into->least || both.most != into->most)) {
        both.least = 0;
        both.most = UINT32_MAX;
    }
    bool changed = memcmp(into, &both, sizeof both) != 0;
    *into = both;
    return changed;
}

bool values_join(struct values *into, const struct values *from, bool widen)
{
    bool changed = from->exec_narrowed > into->exec_narrowed;
    into->exec_narrowed |= from->exec_narrowed;
    for (size_t i = 0; i < G_N_ELEMENTS(into->scalars.of); i++)
        changed |= join_range(&into->scalars.of[i], from->scalars.of[i], widen);
    for (unsigned i = 0; i < TRACKED_VGPRS; i++) {
        changed |= join_range(&into->vectors[i], from->vectors[i], widen) ||
                   from->partly_written[i] > into->partly_written[i];
        into->partly_written[i] |= from->partly_written[i];
    }
    return changed;
}
