#include "sim/exec/number.h"

#include <math.h>

const struct format formats[TYPE_COUNT] = {
    [U4] = {"u4", 4},
    [I4] = {"i4", 4, true},
    [U8] = {"u8", 8},
    [I8] = {"i8", 8, true},
    [U16] = {"u16", 16},
    [I16] = {"i16", 16, true},
    [U24] = {"u24", 24},
    [I24] = {"i24", 24, true},
    [U32] = {"u32", 32},
    [I32] = {"i32", 32, true},
    [U64] = {"u64", 64},
    [I64] = {"i64", 64, true},
    [FP8] = {"fp8", 8, false, 4},
    [BF8] = {"bf8", 8, false, 5},
    [F16] = {"f16", 16, false, 5},
    [BF16] = {"bf16", 16, false, 8},
    [F32] = {"f32", 32, false, 8},
    [F64] = {"f64", 64, false, 11},
};

enum { DOUBLE_MANTISSA = 52, DOUBLE_BIAS = 1023 };

/* The first magnitude that is not finite: infinity, or NaN in FP8, which has no infinity. */
static uint64_t first_special(enum type type)
{
    return type == FP8 ? low_bits(7) : low_bits(formats[type].exponent_bits) << type_mantissa_bits(type);
}

static void decode_narrow(enum type type, const uint64_t *bits, double *values, unsigned count)
{
    unsigned width = type_bits(type), widen = DOUBLE_MANTISSA - type_mantissa_bits(type);
    uint64_t special = first_special(type), magnitudes = low_bits(width - 1);
    /* Moved into a double's fields, a number is off only by the difference of the biases. */
    double rebias = double_from_bits((uint64_t)(2 * DOUBLE_BIAS - type_bias(type)) << DOUBLE_MANTISSA);
    for (unsigned i = 0; i < count; i++) {
        uint64_t magnitude = bits[i] & magnitudes, wide = magnitude << widen;
        wide = magnitude >= special ? wide | double_bits(INFINITY)
                                    : double_bits(double_from_bits(wide) * rebias);
        values[i] = double_from_bits(wide | bits[i] >> (width - 1) << 63);
    }
}

void numbers_decode(enum type type, const uint64_t *bits, double *values, unsigned count)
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

/* The bits of a finite magnitude, as if the exponent had no upper limit. */
static inline uint64_t round_magnitude(uint64_t wide, unsigned mantissa_bits, int least_exponent,
                                       bool nearest, bool away)
{
    int exponent = (int)(wide >> DOUBLE_MANTISSA) - DOUBLE_BIAS;
    uint64_t mantissa = (wide & low_bits(DOUBLE_MANTISSA)) | (uint64_t)(wide != 0) << DOUBLE_MANTISSA;
    unsigned dropped = DOUBLE_MANTISSA - mantissa_bits;
    if (exponent < least_exponent) {
        dropped += least_exponent - exponent;
        dropped = dropped < 63 ? dropped : 63;
        exponent = least_exponent;
    }
    uint64_t all = low_bits(dropped);
    mantissa += nearest ? all / 2 + (mantissa >> dropped & 1) : away ? all : 0;
    /* The leading bit, and a carry out of it, add to the exponent field. */
    return ((uint64_t)(exponent - least_exponent) << mantissa_bits) + (mantissa >> dropped);
}

static void encode_narrow(struct encoding encoding, const double *values, uint64_t *bits, unsigned count)
{
    unsigned width = type_bits(encoding.type), mantissa_bits = type_mantissa_bits(encoding.type);
    int least_exponent = 1 - type_bias(encoding.type);
    uint64_t special = first_special(encoding.type);
    bool nearest = encoding.rounding == ROUND_NEAREST;
    for (unsigned i = 0; i < count; i++) {
        uint64_t sign = double_bits(values[i]) >> 63, wide = double_bits(fabs(values[i])), magnitude;
        if (isfinite(values[i])) {
            bool away = encoding.rounding == (sign ? ROUND_DOWN : ROUND_UP);
            magnitude = round_magnitude(wide, mantissa_bits, least_exponent, nearest, away);
            if (magnitude >= special)
                magnitude = special - (encoding.saturate || !(nearest || away));
        } else {
            uint64_t payload = wide >> (DOUBLE_MANTISSA - mantissa_bits) & low_bits(mantissa_bits);
            magnitude = special | payload | (uint64_t)(isnan(values[i]) != 0) << (mantissa_bits - 1);
        }
        bits[i] = sign << (width - 1) | magnitude;
    }
}

static void encode_integers(enum type type, const double *values, uint64_t *bits, unsigned count)
{
    double least = (double)type_saturate(type, INT64_MIN), most = (double)type_saturate(type, INT64_MAX);
    for (unsigned i = 0; i < count; i++) {
        double value = isnan(values[i]) ? 0 : values[i];
        bits[i] = (uint64_t)(int64_t)(value < least ? least : value > most ? most : value);
    }
}

void numbers_encode(struct encoding encoding, const double *values, uint64_t *bits, unsigned count)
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

void numbers_flush(enum type type, uint64_t *bits, unsigned count)
{
    uint64_t mantissa = low_bits(type_mantissa_bits(type));
    uint64_t exponent = low_bits(type_bits(type) - 1) & ~mantissa;
    for (unsigned i = 0; i < count; i++)
        bits[i] &= bits[i] & exponent ? UINT64_MAX : ~mantissa;
}
