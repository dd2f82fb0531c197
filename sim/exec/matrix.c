/* WMMA and its sparse form: D = A * B + C for 16 by 16 results, spread over the lanes of a wave.
 *
 * Lane L holds part of row L % 16 of A, and of column L % 16 of B, C and D. The layouts are those that AMD's
 * matrix instruction calculator gives for RDNA4. */
#include "sim/exec/decoded.h"
#include "sim/exec/place.h"

enum { SIDE = 16, MAX_DEPTH = 64 };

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
    struct matrix a, b, c, d;
    struct matrix indices; /* Of a sparse A: for each two elements, their 2-bit positions among four. */
    bool sparse, clamp;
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

/* Gives elements[k][row or column]. */
static void read_matrix(const struct matrix *matrix, const struct wave *wave, double (*elements)[SIDE])
{
    double fields[MAX_DEPTH / 2][MAX_LANES];
    for (unsigned field = matrix->locations[0].field; field < field_count(matrix); field++) {
        uint64_t bits[MAX_LANES];
        place_read(&matrix->fields[field], wave, bits, wave->lanes);
        numbers_decode(matrix->type, bits, fields[field], wave->lanes);
    }
    for (unsigned k = 0; k < matrix->depth; k++) {
        struct element_location location = matrix->locations[k];
        memcpy(elements[k], &fields[location.field][location.group * SIDE], sizeof elements[k]);
    }
}

static void write_result(const struct matrix_plan *plan, struct wave *wave, double (*rows)[SIDE])
{
    const struct matrix *d = &plan->d;
    uint32_t fields[SIDE / 2][MAX_LANES];
    for (unsigned row = 0; row < SIDE; row++) {
        uint64_t bits[SIDE];
        if (type_is_float(d->type) || plan->clamp)
            numbers_encode((struct number_encoding){d->type}, rows[row], bits, SIDE);
        else
            for (unsigned column = 0; column < SIDE; column++)
                bits[column] = (uint64_t)(int64_t)rows[row][column];
        struct element_location location = d->locations[row];
        for (unsigned column = 0; column < SIDE; column++)
            fields[location.field][location.group * SIDE + column] = (uint32_t)bits[column];
    }
    for (unsigned field = 0; field < field_count(d); field++)
        place_write(&d->fields[field], wave, wave_all_lanes(wave), fields[field], NULL);
}

static void propagate_unknown(const struct matrix_plan *plan, struct wave *wave)
{
    const struct matrix *sources[] = {&plan->a, &plan->b, &plan->c, &plan->indices};
    struct unknown unknown = {0};
    for (unsigned i = 0; i < G_N_ELEMENTS(sources); i++)
        unknown = unknown_either(
            unknown, wave_unknown_range(wave, sources[i]->operand.reg, sources[i]->operand.count));
    unknown.lanes = unknown.lanes ? UINT64_MAX : 0;
    for (unsigned i = 0; i < plan->d.operand.count; i++)
        wave_set_unknown(wave, plan->d.operand.reg + i, UINT64_MAX, unknown);
}

/* All lanes take part, whatever EXEC is. */
static void multiply(const void *matrix_plan, struct wave *wave, G_GNUC_UNUSED uint64_t lanes)
{
    const struct matrix_plan *plan = matrix_plan;
    double a[MAX_DEPTH][SIDE], b[MAX_DEPTH][SIDE], indices[MAX_DEPTH][SIDE], sums[SIDE][SIDE];
    read_matrix(&plan->a, wave, a);
    read_matrix(&plan->b, wave, b);
    read_matrix(&plan->c, wave, sums);
    if (plan->sparse)
        read_matrix(&plan->indices, wave, indices);

    for (unsigned row = 0; row < SIDE; row++) {
        /* Unrolled, a copy of the row stays in the host's registers. */
        double sum[SIDE];
        memcpy(sum, sums[row], sizeof sum);
        for (unsigned k = 0; k < plan->a.depth; k++) {
            unsigned partner =
                plan->sparse ? k / 2 * 4 + ((unsigned)indices[k / 2][row] >> k % 2 * 2 & 3) : k;
            double factor = a[k][row];
#pragma GCC unroll 16
            for (unsigned column = 0; column < SIDE; column++)
                sum[column] += factor * b[partner][column];
        }
        memcpy(sums[row], sum, sizeof sum);
    }
    if (wave->unknown)
        propagate_unknown(plan, wave);
    write_result(plan, wave, sums);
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

/* For floats neg_lo and neg_hi negate the halves of A and B, and are the negation and abs() of C. For
 * integers neg_lo says that a factor is signed. */
static void apply_signs(struct matrix_plan *plan, const struct instruction *instruction)
{
    uint32_t low = instruction_modifier(instruction, MODIFIER_NEG_LO, 0);
    uint32_t high = instruction_modifier(instruction, MODIFIER_NEG_HI, 0);
    struct matrix *factors[] = {&plan->a, &plan->b};
    for (unsigned i = 0; i < 2; i++) {
        if (type_is_float(factors[i]->type))
            factors[i]->negate = (low >> i & 1) | (high >> i & 1) << 1;
        else if (low >> i & 1)
            factors[i]->type = factors[i]->type == U4 ? I4 : I8;
    }
    if (type_is_float(plan->c.type))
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
