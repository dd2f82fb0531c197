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

/* These two conversions take a NaN as the infinity of its sign. */
static double integer_below(struct reals *in)
{
    return isnan(in->a) ? copysign(INFINITY, in->a) : floor(in->a);
}

static double integer_nearest(struct reals *in)
{
    return isnan(in->a) ? copysign(INFINITY, in->a) : floor(in->a + 0.5);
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

/* The limit keeps a narrower float's result within a double's range, so that it overflows in its own. */
static double scale(struct reals *in)
{
    enum { NARROW_LIMIT = 512 };
    return ldexp(in->a, (int)(in->type == F64 ? in->b : CLAMP(in->b, -NARROW_LIMIT, NARROW_LIMIT)));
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

static double insert_as_byte(struct reals *in)
{
    unsigned shift = 8 * ((uint32_t)in->b & 3);
    uint32_t byte = number_encode(U8, nearbyint(in->a));
    return ((uint32_t)in->c & ~(255U << shift)) | byte << shift;
}

/* As many top bits of `b` as the conversion drops are added below the last place that it keeps, and the sum
 * is truncated there. The parameter is the result's type. */
static double add_noise(struct reals *in)
{
    if (!isfinite(in->a) || in->a == 0)
        return in->a;
    int kept = (int)type_mantissa_bits(in->parameter), dropped = (int)type_mantissa_bits(F32) - kept;
    double last_place = power_of_two(MAX(ilogb(in->a), 1 - type_bias(in->parameter)) - kept);
    double noise = ldexp((uint32_t)in->b >> (32 - dropped), -dropped);
    return copysign(floor(fabs(in->a) / last_place + noise) * last_place, in->a);
}

REAL_BATCH(same)

const struct formula conversion_formulas[] = {
    {"cvt", FIRST, {LAST}, BATCHED_REAL(same)},
    {"cvt_hi", FIRST, {LAST}, AT_BYTE, 2, BATCHED_REAL(same)},
    {"cvt_ubyte0", F32, {U8}, AT_BYTE, 0, BATCHED_REAL(same)},
    {"cvt_ubyte1", F32, {U8}, AT_BYTE, 1, BATCHED_REAL(same)},
    {"cvt_ubyte2", F32, {U8}, AT_BYTE, 2, BATCHED_REAL(same)},
    {"cvt_ubyte3", F32, {U8}, AT_BYTE, 3, BATCHED_REAL(same)},
    {"cvt_floor", FIRST, {LAST}, .real = integer_below},
    {"cvt_nearest", FIRST, {LAST}, .real = integer_nearest},
    {"cvt_off", FIRST, {LAST}, .real = sixteenths},
    {"v_cvt_norm_i16_f16", FIRST, {LAST}, .real = signed_norm},
    {"v_cvt_norm_u16_f16", FIRST, {LAST}, .real = unsigned_norm},
    {"v_cvt_sr_fp8_f32", FIRST, {LAST, U32}, 0, FP8, .real = add_noise},
    {"v_cvt_sr_bf8_f32", FIRST, {LAST, U32}, 0, BF8, .real = add_noise},

    {"v_cvt_pk_u8_f32", U32, {F32, U32, U32}, ROUNDS_INTEGER, .real = insert_as_byte},
    {"v_cvt_pk_f32_fp8", FIRST, {LAST}, SPLITS, BATCHED_REAL(same)},
    {"v_cvt_pk_f32_bf8", FIRST, {LAST}, SPLITS, BATCHED_REAL(same)},
    {"v_cvt_pk_f16_fp8", FIRST, {LAST}, SPLITS, BATCHED_REAL(same)},
    {"v_cvt_pk_f16_bf8", FIRST, {LAST}, SPLITS, BATCHED_REAL(same)},
    {"v_cvt_pk_fp8_f16", FIRST, {LAST}, SPLITS, BATCHED_REAL(same)},
    {"v_cvt_pk_bf8_f16", FIRST, {LAST}, SPLITS, BATCHED_REAL(same)},
    {"v_cvt_pk_f16_f32", FIRST, {LAST}, JOINS | APPROXIMATE, BATCHED_REAL(same)},
    {"cvt_pk", FIRST, {LAST}, JOINS, BATCHED_REAL(same)},
    {"cvt_pk_rtz", FIRST, {LAST}, JOINS | TRUNCATES, BATCHED_REAL(same)},
    {"v_cvt_pk_norm_i16_f16", FIRST, {LAST}, JOINS, .real = signed_norm},
    {"v_cvt_pk_norm_i16_f32", FIRST, {LAST}, JOINS, .real = signed_norm},
    {"v_cvt_pk_norm_u16_f16", FIRST, {LAST}, JOINS, .real = unsigned_norm},
    {"v_cvt_pk_norm_u16_f32", FIRST, {LAST}, JOINS, .real = unsigned_norm},
    {"pack", LAST, {LAST}, JOINS | KEEPS_OUTPUT, BATCHED_REAL(same)},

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
