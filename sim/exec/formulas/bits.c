/* Logic, shifts and bit fields. */
#include "sim/exec/formulas/wordwise.h"

/* The parameter of the logic formulas. */
enum { NOT_A = 1, NOT_B = 2, NOT_RESULT = 4 };

static inline uint64_t invert_if(const struct integers *in, unsigned which, uint64_t value)
{
    return value ^ -(uint64_t)((in->parameter & which) != 0);
}

static inline uint64_t bit_and(struct integers *in)
{
    return invert_if(in, NOT_RESULT, invert_if(in, NOT_A, in->a) & invert_if(in, NOT_B, in->b));
}

static inline uint64_t bit_or(struct integers *in)
{
    return invert_if(in, NOT_RESULT, invert_if(in, NOT_A, in->a) | invert_if(in, NOT_B, in->b) | in->c);
}

static inline uint64_t bit_xor(struct integers *in)
{
    return invert_if(in, NOT_RESULT, in->a ^ in->b ^ in->c);
}

static inline uint64_t and_or(struct integers *in)
{
    return (in->a & in->b) | in->c;
}

static uint64_t xor_add(struct integers *in)
{
    return (in->a ^ in->b) + in->c;
}

static inline uint64_t insert_bits(struct integers *in)
{
    return (in->a & in->b) | (~in->a & in->c);
}

/* Only as many bits of a shift count are used as can number the value's bits. */
static inline unsigned position(const struct integers *in, uint64_t count)
{
    return count & (in->bits - 1);
}

static inline uint64_t shift_left(struct integers *in)
{
    return in->a << position(in, in->b);
}

static inline uint64_t shift_right(struct integers *in)
{
    return in->is_signed ? (uint64_t)((int64_t)in->a >> position(in, in->b)) : in->a >> position(in, in->b);
}

static inline uint64_t shift_add(struct integers *in)
{
    return shift_left(in) + in->c;
}

static inline uint64_t shift_or(struct integers *in)
{
    return shift_left(in) | in->c;
}

static inline uint64_t add_shift(struct integers *in)
{
    return (in->a + in->b) << position(in, in->c);
}

/* The parameter is the logarithm of the unit that `c` counts in. */
static uint64_t funnel_shift(struct integers *in)
{
    return (in->a << 32 | in->b) >> position(in, in->c << in->parameter);
}

static uint64_t extract_field_scalar(struct integers *in)
{
    unsigned width = in->b >> 16 & 127;
    uint64_t value = shift_right(in) & low_bits(width);
    return in->is_signed && width && width < 64 ? sign_extend(value, width) : value;
}

/* In words, so that it vectorises. */
static inline uint64_t extract_field(struct integers *in)
{
    uint32_t mask = (1U << position(in, in->c)) - 1, sign = in->is_signed ? mask ^ mask >> 1 : 0;
    uint32_t shifted = in->is_signed ? (uint32_t)((int32_t)in->a >> position(in, in->b))
                                     : (uint32_t)in->a >> position(in, in->b);
    return ((shifted & mask) ^ sign) - sign;
}

static uint64_t field_mask(struct integers *in)
{
    return low_bits(position(in, in->a)) << position(in, in->b);
}

static uint64_t set_bit(struct integers *in)
{
    unsigned bit = position(in, in->b);
    return (in->a & ~(UINT64_C(1) << bit)) | (uint64_t)in->parameter << bit;
}

static uint64_t test_bit(struct integers *in)
{
    in->flag = (shift_right(in) & 1) == in->parameter;
    return 0;
}

static uint64_t reverse_bits(struct integers *in)
{
    uint64_t value = __builtin_bswap64(in->a);
    value = (value >> 4 & 0x0f0f0f0f0f0f0f0f) | (value & 0x0f0f0f0f0f0f0f0f) << 4;
    value = (value >> 2 & 0x3333333333333333) | (value & 0x3333333333333333) << 2;
    value = (value >> 1 & 0x5555555555555555) | (value & 0x5555555555555555) << 1;
    return value >> (64 - in->bits);
}

static uint64_t count_ones(struct integers *in)
{
    return __builtin_popcountll(in->a) + in->b;
}

static uint64_t count_zeros(struct integers *in)
{
    return in->bits - __builtin_popcountll(in->a);
}

/* The parameter is the lane that bit 0 of `a` stands for. */
static uint64_t count_lower_lanes(struct integers *in)
{
    return __builtin_popcountll(in->a << in->parameter & low_bits(in->c)) + in->b;
}

/* Zeros, or in a signed type copies of the sign. -1 if there is nothing else. */
static uint64_t count_leading(struct integers *in)
{
    uint64_t value = in->is_signed && in->a >> 63 ? ~in->a : in->a;
    return value ? __builtin_clzll(value) - (64 - in->bits) : UINT64_MAX;
}

static uint64_t count_trailing(struct integers *in)
{
    return in->a ? (uint64_t)__builtin_ctzll(in->a) : UINT64_MAX;
}

static uint64_t quad_mask(struct integers *in)
{
    uint64_t result = 0;
    for (unsigned quad = 0; quad < 16; quad++)
        result |= (uint64_t)((in->a >> 4 * quad & 15) != 0) << quad;
    return result;
}

static uint64_t whole_quads(struct integers *in)
{
    return ((in->a | in->a >> 1 | in->a >> 2 | in->a >> 3) & 0x1111111111111111) * 15;
}

static uint64_t double_bits_up(struct integers *in)
{
    uint64_t result = 0;
    for (unsigned bit = 0; bit < 32; bit++)
        result |= (in->a >> bit & 1) * 3 << 2 * bit;
    return result;
}

enum { A_HIGH = 1, B_HIGH = 2 };

static uint64_t pack_halves(struct integers *in)
{
    return (in->a >> (in->parameter & A_HIGH ? 16 : 0) & UINT16_MAX) |
           in->b >> (in->parameter & B_HIGH ? 16 : 0) << 16;
}

/* Selectors up to 7 pick a byte, 8 to 11 the sign of a half, 12 is zero, and the rest are all ones. */
static uint64_t permute_bytes(struct integers *in)
{
    uint64_t bytes = in->a << 32 | in->b, result = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        unsigned selector = in->c >> shift & 255;
        uint64_t byte = selector == 12 ? 0 : 255;
        if (selector < 8)
            byte = bytes >> 8 * selector & 255;
        else if (selector < 12)
            byte = (bytes >> (16 * (selector - 8) + 15) & 1) * 255;
        result |= byte << shift;
    }
    return result;
}

/* The parameter is a truth table, in which `a` picks the upper half. */
static inline uint64_t bit_table(struct integers *in)
{
    uint64_t result = 0;
#pragma GCC unroll 8
    for (unsigned row = 0; row < 8; row++)
        result |= -(uint64_t)(in->parameter >> row & 1) & (row & 4 ? in->a : ~in->a) &
                  (row & 2 ? in->b : ~in->b) & (row & 1 ? in->c : ~in->c);
    return result;
}

/* A linear feedback shift register. */
static uint64_t next_random(struct integers *in)
{
    enum { TAPS = 197 };
    return in->a << 1 ^ (in->a >> 31 ? TAPS : 0);
}

/* The address for ds_bpermute of lane `a` in this lane's group of `b`. */
static uint64_t lane_in_group(struct integers *in)
{
    return ((in->a % MAX_LANES & (in->b - 1)) + (in->c & -in->b)) * 4;
}

WORDWISE(bit_table)
WORDWISE(bit_and)
WORDWISE(bit_or)
WORDWISE(bit_xor)
WORDWISE(and_or)
WORDWISE(insert_bits)
WORDWISE(shift_left)
WORDWISE(shift_right)
WORDWISE(shift_add)
WORDWISE(shift_or)
WORDWISE(add_shift)
WORDWISE(extract_field)

/* Nearly every address takes one, and it is twice as fast in words as in pairs of them. */
VECTORISED static uint32_t shift_left_pairs(uint32_t *restrict low, uint32_t *restrict high,
                                            const struct wide_sources *in)
{
    const uint32_t *lower = in->low[0], *upper = in->high[0], *counts = in->low[1];
    for (unsigned lane = 0; lane < 32; lane++) {
        uint32_t count = counts[lane] % 32, shifted = lower[lane] << count, is_far = -(counts[lane] / 32 % 2);
        low[lane] = shifted & ~is_far;
        high[lane] =
            (shifted & is_far) | ((upper[lane] << count | lower[lane] >> 1 >> (31 - count)) & ~is_far);
    }
    return 0;
}

WIDE(shift_right)
WIDE(shift_add)

const struct formula bit_formulas[] = {
    {"and", FIRST, {LAST, LAST}, SCC_IF_NONZERO, FAST(bit_and)},
    {"and_not0", FIRST, {LAST, LAST}, SCC_IF_NONZERO, NOT_A, FAST(bit_and)},
    {"and_not1", FIRST, {LAST, LAST}, SCC_IF_NONZERO, NOT_B, FAST(bit_and)},
    {"nand", FIRST, {LAST, LAST}, SCC_IF_NONZERO, NOT_RESULT, FAST(bit_and)},
    {"or", FIRST, {LAST, LAST}, SCC_IF_NONZERO, FAST(bit_or)},
    {"or_not0", FIRST, {LAST, LAST}, SCC_IF_NONZERO, NOT_A, FAST(bit_or)},
    {"or_not1", FIRST, {LAST, LAST}, SCC_IF_NONZERO, NOT_B, FAST(bit_or)},
    {"nor", FIRST, {LAST, LAST}, SCC_IF_NONZERO, NOT_RESULT, FAST(bit_or)},
    {"or3", FIRST, {LAST, LAST, LAST}, FAST(bit_or)},
    {"xor", FIRST, {LAST, LAST}, SCC_IF_NONZERO, FAST(bit_xor)},
    {"xnor", FIRST, {LAST, LAST}, SCC_IF_NONZERO, NOT_RESULT, FAST(bit_xor)},
    {"xor3", FIRST, {LAST, LAST, LAST}, FAST(bit_xor)},
    {"not", FIRST, {LAST}, SCC_IF_NONZERO, NOT_RESULT, FAST(bit_xor)},
    {"and_or", FIRST, {LAST, LAST, LAST}, FAST(and_or)},
    {"bitop2", FIRST, {LAST, LAST}, FAST(bit_table)},
    {"bitop3", FIRST, {LAST, LAST, LAST}, FAST(bit_table)},
    {"prng", FIRST, {LAST}, .integer = next_random},
    {"permlane_idx_gen", FIRST, {LAST, LAST, LANE}, .integer = lane_in_group},
    {"xad", FIRST, {LAST, LAST, LAST}, .integer = xor_add},
    {"bfi", FIRST, {LAST, LAST, LAST}, FAST(insert_bits)},

    {"lshl", FIRST, {LAST, AMOUNT}, SCC_IF_NONZERO, .integer = shift_left},
    {"lshr", FIRST, {LAST, AMOUNT}, SCC_IF_NONZERO, .integer = shift_right},
    {"ashr", FIRST, {LAST, AMOUNT}, SCC_IF_NONZERO, .integer = shift_right},
    {"lshlrev", FIRST, {AMOUNT, LAST}, REVERSED, FAST(shift_left), .wide = shift_left_pairs},
    {"lshrrev", FIRST, {AMOUNT, LAST}, REVERSED, FAST(shift_right), .wide = shift_right_pairs},
    {"ashrrev", FIRST, {AMOUNT, LAST}, REVERSED, FAST(shift_right)},
    {"lshl_add", FIRST, {LAST, AMOUNT, LAST}, FAST(shift_add), .wide = shift_add_pairs},
    {"lshl_or", FIRST, {LAST, AMOUNT, LAST}, FAST(shift_or)},
    {"add_lshl", FIRST, {LAST, LAST, AMOUNT}, FAST(add_shift)},
    {"alignbit", FIRST, {LAST, LAST, U8}, .integer = funnel_shift},
    {"alignbyte", FIRST, {LAST, LAST, U8}, 0, 3, .integer = funnel_shift},

    {"v_bfe", FIRST, {LAST, AMOUNT, AMOUNT}, FAST(extract_field)},
    {"s_bfe", FIRST, {LAST, U32}, SCC_IF_NONZERO, .integer = extract_field_scalar},
    {"bfm", FIRST, {AMOUNT, AMOUNT}, .integer = field_mask},
    {"bitset0", FIRST, {OLD, AMOUNT}, 0, 0, .integer = set_bit},
    {"bitset1", FIRST, {OLD, AMOUNT}, 0, 1, .integer = set_bit},
    {"bitcmp0", NO_TYPE, {LAST, AMOUNT}, SETS_FLAG, 0, .integer = test_bit},
    {"bitcmp1", NO_TYPE, {LAST, AMOUNT}, SETS_FLAG, 1, .integer = test_bit},
    {"brev", FIRST, {LAST}, .integer = reverse_bits},
    {"bfrev", FIRST, {LAST}, .integer = reverse_bits},

    {"bcnt", FIRST, {LAST, LAST}, .integer = count_ones},
    {"bcnt1", FIRST, {LAST}, SCC_IF_NONZERO, .integer = count_ones},
    {"bcnt0", FIRST, {LAST}, SCC_IF_NONZERO, .integer = count_zeros},
    {"mbcnt_lo", FIRST, {LAST, LAST, LANE}, 0, 0, .integer = count_lower_lanes},
    {"mbcnt_hi", FIRST, {LAST, LAST, LANE}, 0, 32, .integer = count_lower_lanes},
    {"clz", FIRST, {LAST}, .integer = count_leading},
    {"cls", FIRST, {LAST}, .integer = count_leading},
    {"ctz", FIRST, {LAST}, .integer = count_trailing},

    {"quadmask", FIRST, {LAST}, SCC_IF_NONZERO, .integer = quad_mask},
    {"wqm", FIRST, {LAST}, SCC_IF_NONZERO, .integer = whole_quads},
    {"bitreplicate", FIRST, {LAST}, .integer = double_bits_up},
    {"pack_ll", U32, {U32, U32}, .integer = pack_halves},
    {"pack_hl", U32, {U32, U32}, 0, A_HIGH, .integer = pack_halves},
    {"pack_lh", U32, {U32, U32}, 0, B_HIGH, .integer = pack_halves},
    {"pack_hh", U32, {U32, U32}, 0, A_HIGH | B_HIGH, .integer = pack_halves},
    {"perm", FIRST, {LAST, LAST, LAST}, .integer = permute_bytes},
    {0},
};
