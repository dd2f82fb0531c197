/* The steps that compilers build division and range reduction from. */
#include "sim/exec/formula.h"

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
    double denominator = fabs(in->b), numerator = fabs(in->c);
    if (denominator == 0 || numerator == 0)
        return NAN;
    double least_normal = ldexp(1, 1 - type_bias(in->type));
    double up = ldexp(in->a, scaling(in->type)), down = ldexp(in->a, -scaling(in->type));
    int numerator_exponent = biased_exponent(in->type, numerator);
    if (numerator_exponent - biased_exponent(in->type, denominator) >= (in->type == F32 ? 96 : 768)) {
        in->flag = true;
        return in->a == in->b ? up : in->a;
    }
    if (denominator < least_normal)
        return up;

    in->flag = numerator / denominator < least_normal;
    if (1 / denominator < least_normal)
        return !in->flag || in->a == in->b ? down : in->a;
    if (in->flag)
        return in->a == in->c ? up : in->a;
    return numerator_exponent <= (in->type == F32 ? 23 : 53) ? up : in->a;
}

/* The last step, which undoes the scaling of the quotient `c` if the flag is set on entry. The guide's
 * pseudocode scales one way only; division needs both, and a single rounding. */
static double divide_fused(struct reals *in)
{
    double sum = in->type == F32 ? fmaf((float)in->a, (float)in->b, (float)in->c) : fma(in->a, in->b, in->c);
    int power = scaling(in->type);
    if (!in->flag)
        return sum;
    if (fabs(in->c) >= 1)
        return ldexp(sum, power);

    /* What rounding the sum lost decides a tie between two denormals. */
    double lost = fma(in->a, in->b, in->c - sum), scaled = ldexp(sum, -power);
    double half_step = ldexp(1, power - type_bias(in->type) - (int)type_mantissa_bits(in->type));
    bool tie = fmod(fabs(sum), 2 * half_step) == half_step;
    return tie && lost != 0 ? ldexp(sum + copysign(half_step, lost), -power) : scaled;
}

/* Gives the quotient `a` of `c` by `b` its sign, and settles the cases that the steps cannot. */
static double divide_fix_up(struct reals *in)
{
    double denominator = in->b, numerator = in->c;
    if (!isfinite(denominator) || !isfinite(numerator) || denominator == 0 || numerator == 0)
        return numerator / denominator;
    int gap = biased_exponent(in->type, numerator) - biased_exponent(in->type, denominator);
    double magnitude = isfinite(in->a) ? fabs(in->a) : INFINITY;
    if (in->type != F16 && gap < -type_bias(in->type) - (int)type_mantissa_bits(in->type))
        magnitude = 0;
    return !signbit(numerator) == !signbit(denominator) ? magnitude : -magnitude;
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
    {"div_scale", FIRST, {LAST, LAST, LAST}, SETS_FLAG, .real = divide_scale},
    {"div_fmas", FIRST, {LAST, LAST, LAST}, READS_VCC | KEEPS_DENORMALS, .real = divide_fused},
    {"div_fixup", FIRST, {LAST, LAST, LAST}, .real = divide_fix_up},
    {"trig_preop", FIRST, {LAST, U32}, .real = reduction_segment},
    {0},
};
