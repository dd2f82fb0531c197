#include "sim/exec/matrix/dot.h"

#include "base/vectorised.h"

#include <float.h>
#include <glib.h>
#include <math.h>

enum { FACTOR_FRACTION = 12, PRODUCT_FRACTION = 2 * FACTOR_FRACTION, SUM_FRACTION = 26 };
/* These exponents still stand out when two are added. Infinity has a significand, and NaN none. */
enum { EXPONENT_OF_ZERO = -1024, EXPONENT_NOT_FINITE = 4096 };
enum { SINGLE_MANTISSA = 23, SINGLE_BIAS = 127, SINGLE_NOT_FINITE = 255, HALF_MANTISSA = 10, HALF_BIAS = 15 };

static const uint32_t invalid_nan = 0xffc00000, factor_nan = 0xffc00a3d, quiet_bit = 0x400000;

/* The products that are added before the next rounding. */
struct dot_step {
    const struct dot_factors *a, *const *b;
    unsigned count, group;
    unsigned first, stride; /* Lane L takes element first + L * stride of `a`. */
};

VECTORISED void dot_split(enum type type, const uint32_t *restrict bits, struct dot_factors *restrict factors)
{
    int32_t mantissa = (int32_t)type_mantissa_bits(type), bias = type_bias(type);
    int32_t one = 1 << mantissa, sign = 1 << (type_bits(type) - 1),
            special = (int32_t)type_first_special(type);
    int32_t infinity = type == FP8 ? -1 : special;
    for (unsigned lane = 0; lane < DOT_WIDTH; lane++) {
        int32_t magnitude = (int32_t)bits[lane] & (sign - 1), field = MAX(magnitude >> mantissa, 1);
        int32_t significand = (magnitude - (field - 1) * one) << (FACTOR_FRACTION - mantissa);
        significand = magnitude < special ? significand : magnitude == infinity;
        factors->significand[lane] = bits[lane] & sign ? -significand : significand;
        factors->exponent[lane] = magnitude >= special ? EXPONENT_NOT_FINITE
                                  : magnitude          ? field - bias
                                                       : EXPONENT_OF_ZERO;
    }
}

/* Rounds towards minus infinity. */
static ALWAYS_INLINE int32_t shift_down(int32_t value, int32_t count)
{
    return value >> MIN(count, 31);
}

/* Gives the group's sum in units of 2^`unit`. */
static ALWAYS_INLINE int32_t add_group(struct dot_step step, unsigned start, unsigned lane, int32_t *unit)
{
    unsigned at = step.first + lane * step.stride;
    int32_t largest = INT32_MIN, sum = 0;
#pragma GCC unroll 4
    for (unsigned i = start; i < start + step.group; i++)
        largest = MAX(largest, step.a[i].exponent[at] + step.b[i]->exponent[lane]);
#pragma GCC unroll 4
    for (unsigned i = start; i < start + step.group; i++)
        sum += shift_down(step.a[i].significand[at] * step.b[i]->significand[lane],
                          largest - step.a[i].exponent[at] - step.b[i]->exponent[lane]);
    *unit = largest - PRODUCT_FRACTION;
    return sum;
}

/* An f32 in units of 2^`unit`. If it lies wholly below the unit it is dropped even when negative, unless the
 * unit is no more than the result's least normal number. */
static ALWAYS_INLINE int32_t align_sum(uint32_t bits, int32_t unit, int32_t least_exponent)
{
    int32_t field = MAX((int32_t)(bits << 1 >> (SINGLE_MANTISSA + 1)), 1);
    int32_t magnitude = ((int32_t)(bits & INT32_MAX) - ((field - 1) << SINGLE_MANTISSA))
                        << (SUM_FRACTION - SINGLE_MANTISSA);
    int32_t distance = unit + SUM_FRACTION + SINGLE_BIAS - field;
    int32_t aligned = shift_down((int32_t)bits < 0 ? -magnitude : magnitude, distance);
    return shift_down(magnitude, distance) || unit <= least_exponent ? aligned : 0;
}

/* The exact sum, in units of 2^`unit`. It means nothing if something is not finite. */
static ALWAYS_INLINE int32_t add_lane(struct dot_step step, enum type result, unsigned lane, uint32_t sum,
                                      int32_t *unit)
{
    int32_t least_exponent = result == F16 ? 1 - HALF_BIAS : 1 - SINGLE_BIAS;
    int32_t low_unit, high_unit = EXPONENT_OF_ZERO, field = (int32_t)(sum << 1 >> (SINGLE_MANTISSA + 1));
    int32_t low = add_group(step, 0, lane, &low_unit);
    int32_t high = step.count > step.group ? add_group(step, step.group, lane, &high_unit) : 0;
    *unit = MAX(MAX(low_unit, high_unit), MAX(field - SINGLE_BIAS, least_exponent) - SUM_FRACTION);
    return shift_down(low, *unit - low_unit) + shift_down(high, *unit - high_unit) +
           align_sum(sum, *unit, least_exponent);
}

static double factor_value(const struct dot_factors *factors, unsigned lane)
{
    return factors->significand[lane] * (factors->exponent[lane] == EXPONENT_NOT_FINITE ? INFINITY : 1.0);
}

/* A NaN factor comes first, then an invalid product, then a NaN in the sum. 0 if all is finite. */
static uint32_t special_result(const struct dot_form *form, struct dot_step step, unsigned lane, uint32_t sum)
{
    uint32_t invalid = type_bits(form->factors) == 8 ? factor_nan : invalid_nan;
    double products = 0, addend = float_from_bits(sum);
    for (unsigned i = 0; i < step.count; i++) {
        double a = factor_value(&step.a[i], step.first + lane * step.stride),
               b = factor_value(step.b[i], lane);
        if (isnan(a) || isnan(b))
            return factor_nan;
        products += a * b;
    }
    if (isnan(addend) && !isnan(products))
        return sum | quiet_bit;
    return isnan(addend + products)   ? invalid
           : isinf(addend + products) ? float_bits((float)(addend + products))
                                      : 0;
}

/* A bf16 is the upper half of the rounded f32. */
static ALWAYS_INLINE uint32_t truncated(enum type result, float value)
{
    return float_bits(value + 0.0F) & (result == BF16 ? 0xffff0000 : UINT32_MAX);
}

/* For any values. */
static void add_carefully(const struct dot_form *form, struct dot_step step, uint32_t *sums)
{
    for (unsigned lane = 0; lane < DOT_WIDTH; lane++) {
        uint32_t special = special_result(form, step, lane, sums[lane]);
        int32_t unit, total = add_lane(step, form->result, lane, sums[lane], &unit);
        double exact = ldexp(total, unit);
        if (form->result == F16) {
            uint64_t half;
            numbers_encode((struct number_encoding){F16, .saturate = form->saturates}, &exact, &half, 1);
            exact = number_decode(F16, half);
        }
        sums[lane] = special ? special : truncated(form->result, (float)exact);
    }
}

/* Rounds once, to the last place of an f16: an f32 on the way that is inexact is made odd. */
static ALWAYS_INLINE float round_to_half(int32_t total, float scale)
{
    enum { DROPPED = SINGLE_MANTISSA - HALF_MANTISSA };
    float rounded = (float)total;
    int32_t lost = total - (int32_t)rounded;
    uint32_t odd = lost ? (float_bits(rounded) - ((lost ^ total) < 0)) | 1 : float_bits(rounded);
    float value = float_from_bits(odd) * 0x1p-26F * scale;
    uint32_t power = MAX(float_bits(value) & float_bits(INFINITY), float_bits(0x1p-14F));
    float big = float_from_bits(power + (DROPPED << SINGLE_MANTISSA)) * 1.5F;
    return value + big - big;
}

/* Single precision does, unless a result overflows or is so small that it would be rounded twice. */
static ALWAYS_INLINE void add_step(const struct dot_form *form, enum type result, struct dot_step step,
                                   uint32_t *sums)
{
    uint32_t results[DOT_WIDTH], irregular = 0;
    for (unsigned lane = 0; lane < DOT_WIDTH; lane++) {
        int32_t unit, total = add_lane(step, result, lane, sums[lane], &unit);
        int32_t field = unit + SUM_FRACTION + SINGLE_BIAS;
        float scale = float_from_bits((uint32_t)field << SINGLE_MANTISSA);
        float value = result == F16 ? round_to_half(total, scale) : (float)total * 0x1p-26F * scale;
        irregular |= (field >= SINGLE_NOT_FINITE) |
                     (result == F16 ? !(fabsf(value) < 0x1p16F) : (total != 0) & (fabsf(value) <= FLT_MIN));
        results[lane] = truncated(result, value);
    }
    if (irregular)
        add_carefully(form, step, sums);
    else
        memcpy(sums, results, sizeof results);
}

/* Specialises a step by the result's type. */
static ALWAYS_INLINE void add_any(const struct dot_form *form, struct dot_step step, uint32_t *sums)
{
    if (form->result == F32)
        add_step(form, F32, step, sums);
    else if (form->result == F16)
        add_step(form, F16, step, sums);
    else
        add_step(form, BF16, step, sums);
}

VECTORISED void dot_add_lanes(const struct dot_form *form, const struct dot_factors *a,
                              const struct dot_factors *b, uint32_t sums[DOT_WIDTH])
{
    const struct dot_factors *partners[] = {b, b + 1, b + 2, b + 3};
    if (type_bits(form->factors) == 16)
        add_any(form, (struct dot_step){a, partners, 2, 2, .stride = 1}, sums);
    else
        add_any(form, (struct dot_step){a, partners, 4, 4, .stride = 1}, sums);
}

/* A row's steps depend on each other, so the rows take turns. */
WIDELY_VECTORISED void dot_add_rows(const struct dot_form *form, const struct dot_factors *a,
                                    const struct dot_factors *const *b, unsigned row_pitch, unsigned count,
                                    uint32_t (*sums)[DOT_WIDTH])
{
    bool is_narrow = type_bits(form->factors) == 8;
    for (unsigned k = 0; k < count; k += is_narrow ? 8 : 4) {
        for (unsigned row = 0; row < DOT_WIDTH; row++) {
            const struct dot_factors *const *partners = b + row * row_pitch + k;
            if (is_narrow)
                add_any(form, (struct dot_step){a + k, partners, 8, 4, .first = row}, sums[row]);
            else
                add_any(form, (struct dot_step){a + k, partners, 4, 2, .first = row}, sums[row]);
        }
    }
}

VECTORISED void dot_widen_sums(enum type type, uint32_t sums[DOT_WIDTH])
{
    uint64_t bits[DOT_WIDTH];
    double values[DOT_WIDTH];
    for (unsigned lane = 0; lane < DOT_WIDTH; lane++)
        bits[lane] = sums[lane];
    numbers_decode(type, bits, values, DOT_WIDTH);
    for (unsigned lane = 0; lane < DOT_WIDTH; lane++)
        sums[lane] = float_bits((float)values[lane]);
}

VECTORISED void dot_narrow_sums(enum type type, uint32_t sums[DOT_WIDTH])
{
    uint64_t bits[DOT_WIDTH];
    double values[DOT_WIDTH];
    for (unsigned lane = 0; lane < DOT_WIDTH; lane++)
        values[lane] = float_from_bits(sums[lane]);
    numbers_encode((struct number_encoding){type}, values, bits, DOT_WIDTH);
    for (unsigned lane = 0; lane < DOT_WIDTH; lane++)
        sums[lane] = sums[lane] != factor_nan ? (uint32_t)bits[lane] : type == F16 ? 0xfe3d : 0xfffd;
}
