/* The steps that compilers build division and range reduction from. The guide's pseudocode does not divide
 * correctly, so the first three follow what was measured on a gfx1201. */
#include "sim/exec/formulas/formula.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

/* How far an operand is scaled to keep Newton-Raphson steps clear of denormals. */
static int scaling(enum type type)
{
    return type == F32 ? 64 : 128;
}

/* The value of the exponent field. */
static int biased_exponent(enum type type, double value)
{
    return (int)(number_encode(type, fabs(value)) >> type_mantissa_bits(type));
}

/* `a` is either the denominator `b` or the numerator `c`. The flag says that only one of them is scaled. */
static double divide_scale(struct reals *in)
{
    int below = biased_exponent(in->type, in->b), above = biased_exponent(in->type, in->c);
    int far_apart = in->type == F32 ? 96 : 768, direction;
    bool is_denominator = double_bits(in->a) == double_bits(in->b);
    in->flag = abs(above - below) >= far_apart;
    if (above - below >= far_apart)
        direction = is_denominator;
    else if (below >= 2 * type_bias(in->type) - 1)
        direction = -(is_denominator || !in->flag);
    else if (in->flag)
        direction = !is_denominator;
    else
        direction = below == 0 || above <= (int)type_mantissa_bits(in->type) + 1;
    return in->b == 0 || in->c == 0 ? default_nan() : ldexp(in->a, direction * scaling(in->type));
}

/* An f64 a * b + c, scaled down and rounded once. */
static double fuse_and_shrink(const struct reals *in)
{
    int power = scaling(F64);
    double sum = fma(in->a, in->b, in->c);
    if (fabs(sum) >= DBL_MAX)
        return fma(ldexp(in->a, -power / 2), ldexp(in->b, -power / 2), ldexp(in->c, -power));
    /* What rounding the sum lost decides a tie between two denormals. */
    double lost = fma(in->a, in->b, in->c - sum), half_step = ldexp(DBL_TRUE_MIN, power - 1);
    if (fegetround() == FE_TONEAREST && fmod(fabs(sum), 2 * half_step) == half_step && lost != 0)
        sum += copysign(half_step, lost);
    return ldexp(sum, -power);
}

/* The last step. If the flag is set on entry, it undoes the scaling of the quotient `c`. */
static double divide_fused(struct reals *in)
{
    int power = !in->flag ? 0 : fabs(in->c) >= 2 ? scaling(in->type) : -scaling(in->type);
    if (isnan(in->a * in->b))
        return default_nan();
    if (in->type == F32)
        return fused_narrow(in->a, in->b, in->c) * power_of_two(power);
    return power < 0 ? fuse_and_shrink(in) : ldexp(fma(in->a, in->b, in->c), power);
}

/* Gives the quotient `a` of `c` by `b` its sign, and settles the cases that the steps cannot. */
static double divide_fix_up(struct reals *in)
{
    double denominator = in->flushes ? flush_denormal(in->type, in->b) : in->b;
    double numerator = in->flushes ? flush_denormal(in->type, in->c) : in->c;
    if (isnan(numerator) || isnan(denominator))
        return isnan(numerator) ? numerator : denominator;
    if (isinf(denominator) || isinf(numerator) || denominator == 0 || numerator == 0)
        return isnan(numerator / denominator) ? default_nan() : numerator / denominator;

    /* A power far outside the type's range rounds as MODE says. */
    double sign = copysign(1, numerator) * copysign(1, denominator);
    int gap = biased_exponent(in->type, numerator) - biased_exponent(in->type, denominator);
    if (in->type != F16 && gap < -type_bias(in->type) - (int)type_mantissa_bits(in->type))
        return ldexp(in->flushes ? 0 * sign : sign, -2 * type_bias(in->type));
    return isfinite(in->a) ? copysign(in->a, sign) : ldexp(sign, 2 * type_bias(in->type));
}

/* The first 1,201 bits of 2/pi. */
static const uint64_t two_over_pi[] = {
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
    0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
    0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};

static uint64_t two_over_pi_word(unsigned index)
{
    return index < sizeof two_over_pi / sizeof *two_over_pi ? two_over_pi[index] : 0;
}

/* Segment `b` of those bits of 2/pi that matter to the fraction of a * 2/pi. */
static double reduction_segment(struct reals *in)
{
    enum { SEGMENT_BITS = 53, FIRST_SKIPPING_EXPONENT = 1077, FIRST_SCALED_EXPONENT = 1968 };
    int exponent = biased_exponent(F64, in->a);
    int start = ((uint32_t)in->b & 31) * SEGMENT_BITS;
    if (exponent > FIRST_SKIPPING_EXPONENT)
        start += exponent - FIRST_SKIPPING_EXPONENT;
    uint64_t bits = two_over_pi_word(start / 64) << start % 64;
    if (start % 64)
        bits |= two_over_pi_word(start / 64 + 1) >> (64 - start % 64);
    int power = -SEGMENT_BITS - start + (exponent >= FIRST_SCALED_EXPONENT ? scaling(F64) : 0);
    return ldexp((double)(bits >> (64 - SEGMENT_BITS)), power);
}

const struct formula division_formulas[] = {
    {"div_scale", FIRST, {LAST, LAST, LAST}, SETS_FLAG | CHOOSES_NAN, .real = divide_scale},
    {"div_fmas", FIRST, {LAST, LAST, LAST}, READS_VCC | KEEPS_INPUT, .real = divide_fused},
    {"div_fixup", FIRST, {LAST, LAST, LAST}, KEEPS_INPUT | KEEPS_OUTPUT | CHOOSES_NAN, .real = divide_fix_up},
    {"trig_preop", FIRST, {LAST, U32}, .real = reduction_segment},
    {0},
};
