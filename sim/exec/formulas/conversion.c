/* Conversions, rounding to whole numbers, and taking floats apart. The types of a row do most of the work. */
#include "sim/exec/formulas/wordwise.h"

#include <math.h>

static inline double same(struct reals *in)
{
    return in->a;
}

static double round_down(struct reals *in)
{
    return floor(in->a);
}

static double round_up(struct reals *in)
{
    return ceil(in->a);
}

static double round_to_zero(struct reals *in)
{
    return trunc(in->a);
}

static double round_to_even(struct reals *in)
{
    return roundeven(in->a);
}

static double round_half_up(struct reals *in)
{
    return floor(in->a + 0.5);
}

/* Stays below 1, even for a tiny negative number. */
static double fraction(struct reals *in)
{
    double below_one = 1 - ldexp(0.5, -(int)type_mantissa_bits(in->type));
    double value = in->a - floor(in->a);
    return value > below_one ? below_one : value;
}

static double mantissa(struct reals *in)
{
    int power;
    return frexp(in->a, &power);
}

static double exponent(struct reals *in)
{
    return isfinite(in->a) && in->a != 0 ? ilogb(in->a) + 1 : 0;
}

static double scale(struct reals *in)
{
    return ldexp(in->a, (int)in->b);
}

static double sixteenths(struct reals *in)
{
    return in->a / 16;
}

static double signed_norm(struct reals *in)
{
    return roundeven((in->a < -1 ? -1 : in->a) * INT16_MAX);
}

static double unsigned_norm(struct reals *in)
{
    return roundeven(in->a * UINT16_MAX);
}

static uint64_t insert_as_byte(struct integers *in)
{
    unsigned shift = 8 * (in->b & 3);
    uint64_t byte = number_encode(U8, roundeven(number_decode(F32, in->a)));
    return (in->c & ~(UINT64_C(255) << shift)) | byte << shift;
}

/* The top bits of `b` are added below the last place that the result keeps, and the row truncates. The
 * parameter is the result's type. */
static double add_noise(struct reals *in)
{
    if (!isfinite(in->a) || in->a == 0)
        return in->a;
    int power = ilogb(in->a), least = 1 - type_bias(in->parameter);
    double last_place = ldexp(1, (power < least ? least : power) - (int)type_mantissa_bits(in->parameter));
    return in->a + copysign(ldexp(in->b, -32) * last_place, in->a);
}

REAL_BATCH(same)

const struct formula conversion_formulas[] = {
    {"cvt", FIRST, {LAST}, BATCHED_REAL(same)},
    {"cvt_hi", FIRST, {LAST}, AT_BYTE, 2, BATCHED_REAL(same)},
    {"cvt_ubyte0", F32, {U8}, AT_BYTE, 0, BATCHED_REAL(same)},
    {"cvt_ubyte1", F32, {U8}, AT_BYTE, 1, BATCHED_REAL(same)},
    {"cvt_ubyte2", F32, {U8}, AT_BYTE, 2, BATCHED_REAL(same)},
    {"cvt_ubyte3", F32, {U8}, AT_BYTE, 3, BATCHED_REAL(same)},
    {"cvt_floor", FIRST, {LAST}, .real = round_down},
    {"cvt_nearest", FIRST, {LAST}, .real = round_half_up},
    {"cvt_off", FIRST, {LAST}, .real = sixteenths},
    {"v_cvt_norm_i16_f16", FIRST, {LAST}, .real = signed_norm},
    {"v_cvt_norm_u16_f16", FIRST, {LAST}, .real = unsigned_norm},
    {"v_cvt_sr_fp8_f32", FIRST, {LAST, U32}, TRUNCATES, FP8, .real = add_noise},
    {"v_cvt_sr_bf8_f32", FIRST, {LAST, U32}, TRUNCATES, BF8, .real = add_noise},

    {"v_cvt_pk_u8_f32", U32, {F32, U32, U32}, .integer = insert_as_byte},
    {"v_cvt_pk_f32_fp8", FIRST, {LAST}, SPLITS, BATCHED_REAL(same)},
    {"v_cvt_pk_f32_bf8", FIRST, {LAST}, SPLITS, BATCHED_REAL(same)},
    {"cvt_pk", FIRST, {LAST}, JOINS, BATCHED_REAL(same)},
    {"cvt_pk_rtz", FIRST, {LAST}, JOINS | TRUNCATES, BATCHED_REAL(same)},
    {"v_cvt_pk_norm_i16_f16", FIRST, {LAST}, JOINS, .real = signed_norm},
    {"v_cvt_pk_norm_i16_f32", FIRST, {LAST}, JOINS, .real = signed_norm},
    {"v_cvt_pk_norm_u16_f16", FIRST, {LAST}, JOINS, .real = unsigned_norm},
    {"v_cvt_pk_norm_u16_f32", FIRST, {LAST}, JOINS, .real = unsigned_norm},
    {"pack", LAST, {LAST}, JOINS, BATCHED_REAL(same)},

    {"floor", FIRST, {LAST}, .real = round_down},
    {"ceil", FIRST, {LAST}, .real = round_up},
    {"trunc", FIRST, {LAST}, .real = round_to_zero},
    {"rndne", FIRST, {LAST}, .real = round_to_even},
    {"fract", FIRST, {LAST}, .real = fraction},
    {"frexp_mant", FIRST, {LAST}, .real = mantissa},
    {"frexp_exp", FIRST, {LAST}, .real = exponent},
    {"ldexp", FIRST, {LAST, AMOUNT}, .real = scale},
    {0},
};
