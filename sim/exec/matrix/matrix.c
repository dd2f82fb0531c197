/* gfx120x's WMMA and its sparse form: D = A * B + C for 16 by 16 results, spread over the lanes of a wave.
 *
 * Lane L holds part of row L % 16 of A, and of column L % 16 of B, C and D. The layouts are those that AMD's
 * matrix instruction calculator gives for RDNA4. */
#include "isa/register_uses.h"
#include "sim/exec/decoded.h"
#include "sim/exec/matrix/dot.h"
#include "sim/exec/mode.h"
#include "sim/exec/place.h"

enum { SIDE = DOT_WIDTH, MAX_DEPTH = 64 };

/* Where element k of a row or column is: in which group of 16 lanes, and which field of that lane. */
struct element_location {
    uint8_t group, field;
};

struct matrix {
    struct operand operand;
    enum type type;
    unsigned depth;  /* Elements in a row of A, or in a column of the others. */
    unsigned negate; /* Bit 0 for even fields, bit 1 for odd ones. */
    struct element_location locations[MAX_DEPTH];
    struct operand_place *fields;
};

struct matrix_plan {
    const struct instruction *instruction;
    struct matrix a, b, c, d;
    struct matrix indices; /* Of a sparse A: for each two elements, their 2-bit positions among four. */
    bool sparse, clamp;
};

struct matrix_values {
    uint32_t a[MAX_DEPTH][SIDE], b[MAX_DEPTH][SIDE], indices[MAX_DEPTH / 4][SIDE], sums[SIDE][SIDE];
};

/* A lane holds runs of elements. The runs alternate between lanes 0-15 and 16-31; wave64 then moves the upper
 * half of each lane's elements 32 lanes up, unless that would leave less than a register. */
static void lay_out(struct matrix *matrix, unsigned run, bool spread)
{
    unsigned held = matrix->depth / 2;
    for (unsigned k = 0; k < matrix->depth; k++) {
        struct element_location *location = &matrix->locations[k];
        location->group = k / run % 2;
        location->field = k / (2 * run) * run + k % run;
        if (spread && location->field >= held / 2) {
            location->group += 2;
            location->field -= held / 2;
        }
    }
}

static unsigned field_count(const struct matrix *matrix)
{
    return matrix->locations[matrix->depth - 1].field + 1;
}

/* Gives elements[k][row or column], with integers extended. */
static void read_matrix(const struct matrix *matrix, const struct wave *wave, uint32_t (*elements)[SIDE])
{
    uint32_t buffers[MAX_DEPTH / 2][MAX_LANES];
    const uint32_t *fields[MAX_DEPTH / 2];
    for (unsigned field = matrix->locations[0].field; field < field_count(matrix); field++)
        fields[field] = place_words(&matrix->fields[field], wave, buffers[field]);
    for (unsigned k = 0; k < matrix->depth; k++) {
        struct element_location location = matrix->locations[k];
        memcpy(elements[k], fields[location.field] + location.group * SIDE, sizeof elements[k]);
    }
}

static void write_matrix(const struct matrix *matrix, struct wave *wave, uint32_t (*rows)[SIDE])
{
    uint32_t fields[SIDE / 2][MAX_LANES];
    for (unsigned row = 0; row < SIDE; row++) {
        struct element_location location = matrix->locations[row];
        memcpy(fields[location.field] + location.group * SIDE, rows[row], sizeof rows[row]);
    }
    for (unsigned field = 0; field < field_count(matrix); field++)
        place_write(&matrix->fields[field], wave, wave_all_lanes(wave), fields[field], NULL);
}

/* The row of B that element k of a row of A is multiplied by. */
static inline unsigned partner(const struct matrix_plan *plan, const struct matrix_values *values,
                               unsigned row, unsigned k)
{
    return plan->sparse ? k / 2 * 4 + (values->indices[k / 2][row] >> k % 2 * 2 & 3) : k;
}

VECTORISED static void multiply_integers(const struct matrix_plan *plan, struct matrix_values *values)
{
    for (unsigned row = 0; row < SIDE; row++) {
        uint32_t products[SIDE] = {0}, *sums = values->sums[row];
        for (unsigned k = 0; k < plan->a.depth; k++) {
            const uint32_t factor = values->a[k][row], *others = values->b[partner(plan, values, row, k)];
            for (unsigned column = 0; column < SIDE; column++)
                products[column] += factor * others[column];
        }
        for (unsigned column = 0; column < SIDE; column++) {
            int64_t sum = (int64_t)(int32_t)sums[column] + (int32_t)products[column];
            sums[column] = (uint32_t)(plan->clamp ? type_saturate(I32, sum) : sum);
        }
    }
}

static void multiply_floats(const struct matrix_plan *plan, uint32_t mode, struct matrix_values *values)
{
    struct dot_form form = {plan->a.type, plan->d.type, mode_saturates(mode, plan->d.type)};
    struct dot_factors a[MAX_DEPTH], b[MAX_DEPTH];
    const struct dot_factors *partners[SIDE * MAX_DEPTH];
    for (unsigned k = 0; k < plan->a.depth; k++)
        dot_split(plan->a.type, values->a[k], &a[k]);
    for (unsigned k = 0; k < plan->b.depth; k++)
        dot_split(plan->b.type, values->b[k], &b[k]);
    for (unsigned row = 0; row < (plan->sparse ? SIDE : 1); row++)
        for (unsigned k = 0; k < plan->a.depth; k++)
            partners[row * MAX_DEPTH + k] = &b[partner(plan, values, row, k)];
    for (unsigned row = 0; form.result != F32 && row < SIDE; row++)
        dot_widen_sums(form.result, values->sums[row]);
    dot_add_rows(&form, a, partners, plan->sparse ? MAX_DEPTH : 0, plan->a.depth, values->sums);
    for (unsigned row = 0; form.result != F32 && row < SIDE; row++)
        dot_narrow_sums(form.result, values->sums[row]);
}

void matrix_propagate_unknown(const struct instruction *instruction, struct wave *wave)
{
    struct unknown unknown = {0};
    FOR_EACH_USE(use, instruction, false, OPERAND_READ)
        unknown = unknown_either(unknown, wave_unknown_range(wave, use.first, use.count));
    unknown.lanes = unknown.lanes ? UINT64_MAX : 0;
    for (unsigned i = 0; i < instruction->operands[0].count; i++)
        wave_set_unknown(wave, instruction->operands[0].reg + i, UINT64_MAX, unknown);
}

/* All lanes take part, whatever EXEC is. */
static void multiply(const void *matrix_plan, struct wave *wave, G_GNUC_UNUSED uint64_t lanes)
{
    const struct matrix_plan *plan = matrix_plan;
    struct matrix_values values;
    read_matrix(&plan->a, wave, values.a);
    read_matrix(&plan->b, wave, values.b);
    read_matrix(&plan->c, wave, values.sums);
    if (plan->sparse)
        read_matrix(&plan->indices, wave, values.indices);
    if (type_is_float(plan->d.type))
        multiply_floats(plan, wave->mode, &values);
    else
        multiply_integers(plan, &values);
    if (wave->unknown)
        matrix_propagate_unknown(plan->instruction, wave);
    write_matrix(&plan->d, wave, values.sums);
}

/* False if the operand is not the registers that the layout needs. */
static bool bind(struct matrix *matrix, const struct decoding *in, unsigned index)
{
    matrix->operand = in->instruction->operands[index];
    return decoding_registers(in, index, true, (field_count(matrix) * type_bits(matrix->type) + 31) / 32);
}

static void lay_out_factors(struct matrix_plan *plan, const struct decoding *in)
{
    unsigned bits = type_bits(plan->b.type), thinning = plan->sparse ? 2 : 1;
    unsigned run = plan->b.depth / (bits == 16 ? 4 : 2);
    bool spread_a = in->wave64 && plan->a.depth * bits > 64;
    lay_out(&plan->b, run, in->wave64 && plan->b.depth * bits > 64);
    lay_out(&plan->a, run / thinning, spread_a);
    if (!plan->sparse)
        return;
    /* index_key picks one of the sets of indices that the register holds. */
    plan->indices = (struct matrix){.type = U4, .depth = plan->a.depth / 2};
    lay_out(&plan->indices, run / 4, spread_a);
    unsigned first =
        field_count(&plan->indices) * (instruction_modifier(in->instruction, MODIFIER_INDEX_KEY, 0) & 3);
    for (unsigned k = 0; k < plan->indices.depth; k++)
        plan->indices.locations[k].field += first;
}

/* For 16-bit floats neg_lo and neg_hi negate the halves of A and B, and are the negation and abs() of C. For
 * integers neg_lo says that a factor is signed. The 8-bit floats ignore both. */
static void apply_signs(struct matrix_plan *plan, const struct instruction *instruction)
{
    uint32_t low = instruction_modifier(instruction, MODIFIER_NEG_LO, 0);
    uint32_t high = instruction_modifier(instruction, MODIFIER_NEG_HI, 0);
    struct matrix *factors[] = {&plan->a, &plan->b};
    for (unsigned i = 0; i < 2; i++) {
        if (type_bits(factors[i]->type) == 16)
            factors[i]->negate = (low >> i & 1) | (high >> i & 1) << 1;
        else if (!type_is_float(factors[i]->type) && (low >> i & 1))
            factors[i]->type = factors[i]->type == U4 ? I4 : I8;
    }
    if (type_bits(plan->a.type) == 16)
        plan->c.operand.flags |= (low & 4 ? OPERAND_NEG : 0) | (high & 4 ? OPERAND_ABS : 0);
}

static void place_fields(struct matrix *matrix, struct arena *arena)
{
    matrix->fields = ARENA_NEW(arena, struct operand_place, field_count(matrix));
    for (unsigned field = 0; field < field_count(matrix); field++) {
        unsigned bit = field * type_bits(matrix->type);
        struct operand word = matrix->operand;
        word.reg += bit / 32;
        word.count = 1;
        /* An inline constant stands for every element. */
        struct selection selection = {word.kind == OPERAND_REGISTER ? bit % 32 : 0,
                                      matrix->negate >> field % 2 & 1};
        place_decode(&matrix->fields[field], &word, matrix->type, selection);
    }
}

bool matrix_decode(const struct decoding *in, struct decoded_operation *out)
{
    const struct instruction *instruction = in->instruction;
    const struct opcode *opcode = in->opcode;
    unsigned depth = opcode->matrix.k;
    if (opcode->matrix.m != SIDE || depth < SIDE || depth > MAX_DEPTH || instruction->explicit_count != 4)
        return false;

    struct matrix_plan plan = {
        .instruction = instruction,
        .sparse = opcode->stem == STEM_SWMMAC,
        .clamp = instruction_modifier(instruction, MODIFIER_CLAMP, 0),
        .b = {.type = opcode->source_type, .depth = depth},
        .d = {.type = opcode->type, .depth = SIDE},
    };
    plan.a = (struct matrix){.type = opcode->types[1], .depth = plan.sparse ? depth / 2 : depth};
    lay_out_factors(&plan, in);
    lay_out(&plan.d, SIDE / 2, in->wave64);
    if (!bind(&plan.d, in, 0) || !bind(&plan.a, in, 1) || !bind(&plan.b, in, 2))
        return false;
    plan.c = plan.d;
    bool constant =
        instruction->operands[3].kind == OPERAND_INTEGER || instruction->operands[3].kind == OPERAND_FLOAT;
    if (plan.sparse ? !bind(&plan.indices, in, 3) : !bind(&plan.c, in, 3) && !constant)
        return false;
    apply_signs(&plan, instruction);
    struct matrix *matrices[] = {&plan.a, &plan.b, &plan.c, &plan.d, &plan.indices};
    for (unsigned i = 0; i < G_N_ELEMENTS(matrices) && matrices[i]->depth; i++)
        place_fields(matrices[i], in->arena);
    out->plan = arena_copy(in->arena, &plan, sizeof plan);
    out->compute = multiply;
    return true;
}
