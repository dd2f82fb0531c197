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
static const struct formula {
    const char *names; /* Without "s_", "v_" or "v_dual_", separated by spaces. */
    binary_operation first, then;
    bool reversed;
} formulas[] = {
    {"mov_b32 mov_b64 readfirstlane_b32", first_of},
    {"movk_i32", sign_extend_16},
    {"add_u32 add_i32 add_co_u32 add_co_i32 add_nc_u32 add_nc_i32 add_nc_u64", range_add},
    {"sub_u32 sub_i32 sub_co_u32 sub_co_i32 sub_nc_u32 sub_nc_i32 sub_nc_u64", range_subtract},
    {"subrev_u32 subrev_co_u32 subrev_nc_u32", range_subtract, NULL, true},
    {"lshl_b32", range_shift_left},
    {"lshlrev_b32", range_shift_left, NULL, true},
    {"lshr_b32", range_shift_right},
    {"lshrrev_b32", range_shift_right, NULL, true},
    {"ashr_i32", shift_right_signed},
    {"ashrrev_i32", shift_right_signed, NULL, true},
    {"and_b32", range_and},
    {"or_b32", range_or},
    {"xor_b32", range_xor},
    {"mul_i32 mul_lo_u32", range_multiply},
    {"mul_u32_u24 mul_i32_i24", multiply_24},
    {"mad_u32_u24 mad_i32_i24", multiply_24, range_add},
    {"mad_u32 mad_u64_u32 mad_co_u64_u32", range_multiply, range_add},
    {"lshl_add_u32", range_shift_left, range_add},
    {"add_lshl_u32", range_add, range_shift_left},
    {"lshl_or_b32", range_shift_left, range_or},
    {"and_or_b32", range_and, range_or},
    {"or3_b32", range_or, range_or},
    {"add3_u32", range_add, range_add},
    {"xad_u32", range_xor, range_add},
    {"cselect_b32 cndmask_b32 min_u32 max_u32 min_i32 max_i32", range_union},
    {"mbcnt_lo_u32_b32 mbcnt_hi_u32_b32", count_lanes},
    {"abs_i32", absolute},
    {"cmp_ge_i32", at_least},
};

static const struct formula vector_bit_field = {"", range_shift_right, keep_low_bits};

static void *index_formulas(G_GNUC_UNUSED void *unused)
{
    GHashTable *by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(formulas); i++) {
        g_autofree char **names = g_strsplit(formulas[i].names, " ", 0);
        for (char **name = names; *name; name++)
            g_hash_table_insert(by_name, *name, (void *)&formulas[i]);
    }
    return by_name;
}

static const struct formula *formula_of(const struct instruction *instruction)
{
    const char *name = instruction->opcode->name;
    enum unit unit = instruction->opcode->unit;
    if ((unit != UNIT_SALU && unit != UNIT_VALU) || instruction->modifier_count)
        return NULL;
    if (g_str_equal(name, "v_bfe_u32"))
        return &vector_bit_field;
    name += strlen(instruction->opcode->traits & OPCODE_DUAL ? "v_dual_" : "v_");
    static GOnce once = G_ONCE_INIT;
    return g_hash_table_lookup(g_once(&once, index_formulas, NULL), name);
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
    const struct formula *formula = formula_of(instruction);
    if (!formula)
        return range_unknown();
    struct value_range sources[3] = {0};
    unsigned count = 0;
    for (unsigned i = 0; i < instruction->explicit_count && count < G_N_ELEMENTS(sources); i++) {
        const struct operand *operand = &instruction->operands[i];
        if (!(operand->flags & OPERAND_WRITTEN))
            sources[count++] =
                values ? values_read(values, instruction, operand) : scalar_values_read(scalars, operand);
    }
    struct value_range result = formula->first(sources[formula->reversed], sources[!formula->reversed]);
    return formula->then ? formula->then(result, sources[2]) : result;
}

/* A kernel's arguments are the same for all its waves, so each word of them is a base. */
static void load_arguments(struct scalar_values *scalars, const struct instruction *instruction,
                           struct value_range pointer)
{
    const struct operand *operands = instruction->operands;
    uint64_t offset = (uint64_t)pointer.least + operands[2].integer;
    if (pointer.base != BASE_KERNARG_POINTER || pointer.least != pointer.most ||
        operands[2].kind != OPERAND_INTEGER || offset > LARGEST_KERNARG || instruction->modifier_count ||
        strstr(instruction->opcode->name, "_u") || strstr(instruction->opcode->name, "_i"))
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
    const char *name = instruction->opcode->name;
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const struct operand *operand = &instruction->operands[i];
        if (!(operand->flags & OPERAND_WRITTEN))
            continue;
        if (operand->reg == REG_EXEC || operand->reg == REG_EXEC + 1) {
            values->exec_narrowed = true;
            if (!g_str_has_prefix(name, "v_cmpx") && !g_str_has_prefix(name, "s_and_saveexec"))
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
