#include "sim/exec/number.h"

#include "base/vectorised.h"

#include <math.h>

/* Moved into a double's fields, a finite number is off only by the difference of the biases. */
static double widen_finite(enum type type, uint64_t magnitude)
{
    double unbiased = double_from_bits(magnitude << (DOUBLE_MANTISSA - type_mantissa_bits(type)));
    return unbiased * power_of_two(DOUBLE_BIAS - type_bias(type));
}

/* The first loop is kept free of branches so that it is vectorised. */
static ALWAYS_INLINE void decode_narrow(enum type type, const uint64_t *restrict bits,
                                        double *restrict values, unsigned count)
{
    unsigned sign_bit = type_bits(type) - 1;
    uint64_t special = type_first_special(type), magnitudes = low_bits(sign_bit), any_special = 0;
    for (unsigned i = 0; i < count; i++) {
        values[i] = double_from_bits(double_bits(widen_finite(type, bits[i] & magnitudes)) |
                                     bits[i] >> sign_bit << 63);
        any_special |= special - 1 - (bits[i] & magnitudes);
    }
    for (unsigned i = 0; any_special >> 63 && i < count; i++) {
        if ((bits[i] & magnitudes) >= special)
            values[i] = double_from_bits(double_bits(values[i]) | double_bits(INFINITY));
        if (sign_bit == 7 && isnan(values[i]))
            values[i] = default_nan();
    }
}

VECTORISED void numbers_decode(enum type type, const uint64_t *bits, double *values, unsigned count)
{
    if (type == F64) {
        memcpy(values, bits, count * sizeof *values);
    } else if (type == F32) {
        for (unsigned i = 0; i < count; i++)
            values[i] = float_from_bits((uint32_t)bits[i]);
    } else if (type_is_float(type)) {
        decode_narrow(type, bits, values, count);
    } else {
        for (unsigned i = 0; i < count; i++)
            values[i] = (double)(int64_t)bits[i];
    }
}

/* The bits of the nearest magnitude, or type_first_special if that is not finite. */
static ALWAYS_INLINE void round_to_nearest(enum type type, const double *restrict values,
                                           uint64_t *restrict bits, unsigned count)
{
    unsigned dropped = DOUBLE_MANTISSA - type_mantissa_bits(type);
    double limit = widen_finite(type, type_first_special(type)), least_normal = type_least_normal(type);
    double lift = power_of_two((int)dropped), rebias = power_of_two(type_bias(type) - DOUBLE_BIAS);
    for (unsigned i = 0; i < count; i++) {
        double magnitude = fabs(values[i]) < limit ? fabs(values[i]) : limit;
        double power = double_from_bits(double_bits(magnitude) & double_bits(INFINITY));
        /* Adding this pushes the bits that are dropped off the end of a double, which rounds them. */
        double big = (power > least_normal ? power : least_normal) * lift;
        bits[i] = double_bits((magnitude + big - big) * rebias) >> dropped;
    }
}

static uint64_t encode_special(enum type type, double value)
{
    if (type_bits(type) == 8 && isnan(value))
        return type == FP8 ? 0xff : 0xfe;
    unsigned mantissa_bits = type_mantissa_bits(type);
    uint64_t payload = double_bits(value) >> (DOUBLE_MANTISSA - mantissa_bits) & low_bits(mantissa_bits);
    return type_first_special(type) | payload | (uint64_t)(isnan(value) != 0) << (mantissa_bits - 1);
}

/* Moves the nearest magnitude to its neighbour, where the rounding direction or saturation wants that. */
static uint64_t redirect(struct number_encoding encoding, double value, uint64_t magnitude)
{
    uint64_t special = type_first_special(encoding.type);
    double nearest = widen_finite(encoding.type, magnitude);
    if (encoding.rounding == (signbit(value) ? ROUND_DOWN : ROUND_UP))
        magnitude += magnitude < special && nearest < fabs(value);
    else if (encoding.rounding != ROUND_NEAREST)
        magnitude -= magnitude == special || nearest > fabs(value);
    return magnitude - (encoding.saturate && magnitude == special);
}

static ALWAYS_INLINE void encode_narrow(struct number_encoding encoding, const double *values, uint64_t *bits,
                                        unsigned count)
{
    unsigned sign_bit = type_bits(encoding.type) - 1;
    uint64_t special = type_first_special(encoding.type);
    round_to_nearest(encoding.type, values, bits, count);
    uint64_t is_irregular = encoding.rounding != ROUND_NEAREST;
    for (unsigned i = 0; i < count; i++)
        is_irregular |= bits[i] == special;
    for (unsigned i = 0; is_irregular && i < count; i++)
        if (bits[i] == special || encoding.rounding != ROUND_NEAREST)
            bits[i] = isfinite(values[i]) ? redirect(encoding, values[i], bits[i])
                                          : encode_special(encoding.type, values[i]);
    for (unsigned i = 0; i < count; i++)
        bits[i] |= double_bits(values[i]) >> 63 << sign_bit;
}

static void encode_integers(enum type type, const double *values, uint64_t *bits, unsigned count)
{
    double least = (double)type_saturate(type, INT64_MIN), most = (double)type_saturate(type, INT64_MAX);
    for (unsigned i = 0; i < count; i++) {
        double value = isnan(values[i]) ? 0 : values[i];
        bits[i] = (uint64_t)(int64_t)(value < least ? least : value > most ? most : value);
    }
}

VECTORISED void numbers_encode(struct number_encoding encoding, const double *values, uint64_t *bits,
                               unsigned count)
{
    if (encoding.type == F64) {
        memcpy(bits, values, count * sizeof *values);
    } else if (encoding.type == F32 && encoding.rounding == ROUND_NEAREST) {
        for (unsigned i = 0; i < count; i++)
            bits[i] = float_bits((float)values[i]);
    } else if (type_is_float(encoding.type)) {
        encode_narrow(encoding, values, bits, count);
    } else {
        encode_integers(encoding.type, values, bits, count);
    }
}

VECTORISED void numbers_flush(enum type type, uint64_t *bits, unsigned count)
{
    uint64_t mantissa = low_bits(type_mantissa_bits(type));
    uint64_t exponent = low_bits(type_bits(type) - 1) & ~mantissa;
    for (unsigned i = 0; i < count; i++)
        bits[i] &= bits[i] & exponent ? UINT64_MAX : ~mantissa;
}
