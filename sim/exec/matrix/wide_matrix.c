/* gfx1250's WMMA, dense, sparse or with block scales: D = A * B + C, in tiles of 16 by 16.
 *
 * Lane L holds part of row L % 16 of A, and of column L % 16 of B, C and D. Along a row or column, runs of
 * elements alternate between lanes 0-15 and 16-31. Nothing is published of the adder, so a sum is taken in
 * doubles and rounded once. */
#include "sim/exec/decoded.h"
#include "sim/exec/mode.h"
#include "sim/exec/place.h"

#include <math.h>

enum { SIDE = 16, LANES = 2 * SIDE, MAX_DEPTH = 128, MAX_TILES = 2, SPARSE_REGISTERS = 8 };

struct wide_matrix {
    struct operand operand;
    enum type type;
    unsigned depth, run; /* Elements in a row of A, or in a column of the others. */
};

/* A byte for each block of a row of A or a column of B. */
struct block_scales {
    struct operand operand;
    enum scale_format format;
    unsigned first_lane;
};

struct wide_matrix_plan {
    const struct instruction *instruction;
    struct wide_matrix a, b, c, d;
    struct block_scales scales[2];
    struct operand indices; /* Of a sparse A; no registers for a dense one. */
    unsigned index_shift;
    unsigned block;  /* The elements that share a scale; 0 if there are none. */
    unsigned tiles;  /* A and D may have a second, in the registers that follow. */
    double constant; /* C, if it is not in registers. */
    bool negates, takes_magnitude, clamp;
};

static unsigned registers_in_tile(const struct wide_matrix *matrix)
{
    return matrix->depth / 2 * type_bits(matrix->type) / 32;
}

static uint32_t *tile_words(const struct wide_matrix *matrix, const struct wave *wave, unsigned tile)
{
    return wave_register(wave, matrix->operand.reg + tile * registers_in_tile(matrix));
}

/* Where in a row or column a field of lanes 0-15 is. That of lanes 16-31 is a run further on. */
static unsigned position_of(const struct wide_matrix *matrix, unsigned field)
{
    return field / matrix->run * 2 * matrix->run + field % matrix->run;
}

/* Gives elements[position][row or column]. */
VECTORISED static void read_tile(const struct wide_matrix *matrix, const struct wave *wave, unsigned tile,
                                 double (*elements)[SIDE])
{
    unsigned width = type_bits(matrix->type);
    uint64_t keep = low_bits(width), sign = (uint64_t)type_formats[matrix->type].is_signed << (width - 1);
    const uint32_t *words = tile_words(matrix, wave, tile);
    for (unsigned field = 0, at = 0; field < matrix->depth / 2; field++, at += width) {
        const uint32_t *low = words + at / 32 * LANES, *high = words + (at + width - 1) / 32 * LANES;
        uint64_t bits[LANES];
        double values[LANES];
        for (unsigned lane = 0; lane < LANES; lane++)
            bits[lane] = (((low[lane] | (uint64_t)high[lane] << 32) >> at % 32 & keep) ^ sign) - sign;
        numbers_decode(matrix->type, bits, values, LANES);
        memcpy(elements[position_of(matrix, field)], values, sizeof *elements);
        memcpy(elements[position_of(matrix, field) + matrix->run], values + SIDE, sizeof *elements);
    }
}

static void write_tile(const struct wide_matrix_plan *plan, struct wave *wave, unsigned tile,
                       double (*rows)[SIDE])
{
    const struct wide_matrix *matrix = &plan->d;
    unsigned width = type_bits(matrix->type);
    bool wraps = matrix->type == I32 && !plan->clamp && !mode_saturates(wave->mode, I8);
    struct number_encoding encoding = {matrix->type, ROUND_NEAREST, mode_saturates(wave->mode, matrix->type)};
    for (unsigned row = 0; row < SIDE; row++) {
        unsigned at = row % matrix->run * width;
        uint32_t *words = tile_words(matrix, wave, tile) + at / 32 * LANES + row / matrix->run * SIDE;
        uint64_t bits[SIDE];
        numbers_encode(encoding, rows[row], bits, SIDE);
        for (unsigned column = 0; wraps && column < SIDE; column++)
            bits[column] = (uint64_t)(int64_t)rows[row][column];
        for (unsigned column = 0; column < SIDE; column++)
            words[column] = (uint32_t)(bits[column] << at % 32) | (at % 32 ? words[column] : 0);
        for (unsigned column = 0; width == 64 && column < SIDE; column++)
            words[LANES + column] = bits[column] >> 32;
    }
}

static double scale_value(enum scale_format format, uint8_t byte)
{
    enum { E5M3_SHIFT = 7, E5M3_DOUBLING = 8 };
    if (format == SCALE_E4M3)
        return number_decode(FP8, byte & INT8_MAX);
    if (format == SCALE_E8M0 || byte == UINT8_MAX)
        return number_decode_e8m0(byte);
    /* E5M3 has the exponents of an f16, and one more. */
    return byte > INT8_MAX ? 2 * number_decode(F16, (byte - E5M3_DOUBLING) << E5M3_SHIFT)
                           : number_decode(F16, byte << E5M3_SHIFT);
}

/* A scalar gives its low byte to every block, and the constant 0 stands for no scaling. */
static void apply_scales(const struct wide_matrix_plan *plan, const struct block_scales *scales,
                         const struct wave *wave, unsigned first_lane, double (*elements)[SIDE])
{
    const struct operand *operand = &scales->operand;
    for (unsigned block = 0; operand->count && block < MAX_DEPTH / plan->block; block++) {
        double factors[SIDE];
        for (unsigned i = 0; i < SIDE; i++)
            factors[i] = scale_value(scales->format,
                                     register_is_vector(operand->reg)
                                         ? wave_register(wave, operand->reg + block / 4)[first_lane + i] >>
                                               block % 4 * 8
                                         : wave->scalar[operand->reg]);
        for (unsigned k = block * plan->block; k < (block + 1) * plan->block; k++)
            for (unsigned i = 0; i < SIDE; i++)
                elements[k][i] *= factors[i];
    }
}

/* Each element goes to one of four places, by two bits. Lanes 0-15 have those bits for the first half of a
 * row, as in the guide's pseudo-code and AMD's rocjitsu; the guide's prose has them beside their elements. */
static void expand(const struct wide_matrix_plan *plan, const struct wave *wave, double (*elements)[SIDE])
{
    double packed[MAX_DEPTH / 2][SIDE];
    memcpy(packed, elements, plan->a.depth * sizeof *elements);
    memset(elements, 0, plan->b.depth * sizeof *elements);
    for (unsigned k = 0, half = plan->a.depth / 2; k < plan->a.depth; k++) {
        const uint32_t *words = wave_register(wave, plan->indices.reg + k % half / 16) + k / half * SIDE;
        for (unsigned row = 0; row < SIDE; row++)
            elements[k / 2 * 4 + (words[row] >> plan->index_shift >> k % 16 * 2 & 3)][row] += packed[k][row];
    }
}

static void read_addend(const struct wide_matrix_plan *plan, const struct wave *wave, unsigned tile,
                        double (*sums)[SIDE])
{
    if (plan->c.operand.count)
        read_tile(&plan->c, wave, tile, sums);
    if (plan->c.operand.count && !plan->negates && !plan->takes_magnitude)
        return;
    for (unsigned i = 0; i < SIDE * SIDE; i++) {
        double value = plan->c.operand.count ? sums[i / SIDE][i % SIDE] : plan->constant;
        value = plan->takes_magnitude ? fabs(value) : value;
        sums[i / SIDE][i % SIDE] = plan->negates ? -value : value;
    }
}

VECTORISED static void add_products(double (*restrict a)[SIDE], double (*restrict b)[SIDE], unsigned depth,
                                    double (*restrict sums)[SIDE])
{
    for (unsigned k = 0; k < depth; k++)
        for (unsigned row = 0; row < SIDE; row++)
            for (unsigned column = 0; column < SIDE; column++)
                sums[row][column] += a[k][row] * b[k][column];
}

/* All lanes take part, whatever EXEC is. */
static void multiply(const void *matrix_plan, struct wave *wave, G_GNUC_UNUSED uint64_t lanes)
{
    const struct wide_matrix_plan *plan = matrix_plan;
    double a[MAX_DEPTH][SIDE], b[MAX_DEPTH][SIDE], sums[MAX_TILES][SIDE][SIDE];
    read_tile(&plan->b, wave, 0, b);
    apply_scales(plan, &plan->scales[1], wave, plan->scales[1].first_lane, b);
    for (unsigned tile = 0; tile < plan->tiles; tile++) {
        read_tile(&plan->a, wave, tile, a);
        apply_scales(plan, &plan->scales[0], wave, plan->tiles > 1 ? tile * SIDE : plan->scales[0].first_lane,
                     a);
        if (plan->indices.count)
            expand(plan, wave, a);
        read_addend(plan, wave, tile, sums[tile]);
        add_products(a, b, plan->b.depth, sums[tile]);
    }
    for (unsigned tile = 0; tile < plan->tiles; tile++)
        write_tile(plan, wave, tile, sums[tile]);
    if (wave->unknown)
        matrix_propagate_unknown(plan->instruction, wave);
}

static bool bind(struct wide_matrix *matrix, const struct decoding *in, unsigned index, unsigned tiles)
{
    matrix->operand = in->instruction->operands[index];
    return decoding_registers(in, index, true, tiles * registers_in_tile(matrix));
}

/* `side` is 0 for A and 1 for B. */
static struct wide_matrix factor_of(const struct decoding *in, unsigned side)
{
    static const enum type formats[8] = {
        [MATRIX_FP8] = FP8, [MATRIX_BF8] = BF8, [MATRIX_FP6] = FP6, [MATRIX_BF6] = BF6, [MATRIX_FP4] = FP4};
    const struct opcode *opcode = in->opcode;
    enum type named = side ? opcode->source_type : opcode->types[1], type = named;
    if (named == F8F6F4)
        type = formats[instruction_modifier(in->instruction, MODIFIER_MATRIX_A_FMT + side, 0) & 7];
    else if (!type_is_float(named) && instruction_modifier(in->instruction, MODIFIER_NEG_LO, 0) >> side & 1)
        type = named == U4 ? I4 : I8;
    bool is_sparse = opcode->stem == STEM_SWMMAC;
    unsigned depth = is_sparse && side == 0 ? opcode->matrix.k / 2 : opcode->matrix.k;
    unsigned run = is_sparse ? depth / 4 : type_bits(type) < 8 ? 32 : named == F8F6F4 ? 16 : 8;
    return (struct wide_matrix){.type = type, .depth = depth, .run = MIN(run, depth / 2)};
}

static bool bind_scales(struct wide_matrix_plan *plan, const struct decoding *in)
{
    const struct instruction *instruction = in->instruction;
    plan->block = opcode_matches(in->opcode, "wmma_scale16") ? 16 : 32;
    for (unsigned side = 0; side < 2; side++) {
        const struct operand *operand = &instruction->operands[4 + side];
        plan->scales[side] = (struct block_scales){
            *operand, instruction_modifier(instruction, MODIFIER_MATRIX_A_SCALE_FMT + side, SCALE_E8M0),
            SIDE * instruction_has(instruction, MODIFIER_MATRIX_A_SCALE + side)};
        if (operand->count ? operand->count != 32 / plan->block
                           : operand->kind != OPERAND_INTEGER || operand->integer)
            return false;
    }
    return plan->a.depth == MAX_DEPTH;
}

/* The result's registers hold C. LLVM also assembles gfx1200's shorter shapes, which the guide does not have.
 */
static bool bind_indices(struct wide_matrix_plan *plan, const struct decoding *in)
{
    plan->indices = in->instruction->operands[3];
    plan->index_shift = instruction_has(in->instruction, MODIFIER_INDEX_KEY) ? 16 : 0;
    return registers_in_tile(&plan->a) == SPARSE_REGISTERS &&
           decoding_registers(in, 3, true, plan->a.depth / LANES) && bind(&plan->c, in, 0, 1);
}

static bool bind_addend(struct wide_matrix_plan *plan, const struct decoding *in)
{
    struct operand_place place;
    if (bind(&plan->c, in, 3, plan->tiles))
        return true;
    if (plan->c.operand.count || !place_decode(&place, &plan->c.operand, plan->c.type, (struct selection){0}))
        return false;
    plan->constant = number_decode(plan->c.type, place.constant);
    return true;
}

/* The guide has no negation of A or B. */
bool wide_matrix_decode(const struct decoding *in, struct decoded_operation *out)
{
    const struct instruction *instruction = in->instruction;
    const struct opcode *opcode = in->opcode;
    uint32_t low = instruction_modifier(instruction, MODIFIER_NEG_LO, 0),
             high = instruction_modifier(instruction, MODIFIER_NEG_HI, 0);
    bool is_scaled = instruction->explicit_count == 6;
    if (in->wave64 || (instruction->explicit_count != 4 && !is_scaled) ||
        (type_is_float(opcode->type) && ((low | high) & 3)))
        return false;
    struct wide_matrix_plan plan = {
        .instruction = instruction,
        .a = factor_of(in, 0),
        .b = factor_of(in, 1),
        .c = {.type = opcode_matches(opcode, "v_wmma_bf16f32_16x16x32_bf16") ? F32 : opcode->type,
              .depth = SIDE,
              .run = SIDE / 2},
        .d = {.type = opcode->type, .depth = SIDE, .run = SIDE / 2},
        .tiles = opcode->matrix.m / SIDE,
        .negates = low & 4,
        .takes_magnitude = high & 4,
        .clamp = instruction_has(instruction, MODIFIER_CLAMP),
    };
    if (!bind(&plan.d, in, 0, plan.tiles) || !bind(&plan.a, in, 1, plan.tiles) || !bind(&plan.b, in, 2, 1) ||
        (is_scaled && !bind_scales(&plan, in)) ||
        !(opcode->stem == STEM_SWMMAC ? bind_indices : bind_addend)(&plan, in))
        return false;
    out->plan = arena_copy(in->arena, &plan, sizeof plan);
    out->compute = multiply;
    return true;
}
