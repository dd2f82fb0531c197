/* Conversions between the bits of the number formats and doubles. */
#pragma once

#include "isa/types.h"

#include <string.h>

static inline unsigned type_words(enum type type)
{
    return type_bits(type) > 32 ? 2 : 1;
}

static inline unsigned type_mantissa_bits(enum type type)
{
    return type_formats[type].bits - 1 - type_formats[type].exponent_bits;
}

static inline int type_bias(enum type type)
{
    return (1 << (type_formats[type].exponent_bits - 1)) - 1;
}

static inline uint64_t low_bits(unsigned count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static inline uint64_t sign_extend(uint64_t value, unsigned bits)
{
    uint64_t sign = UINT64_C(1) << (bits - 1);
    return ((value & low_bits(bits)) ^ sign) - sign;
}

/* The low bits of `value`, extended as the type asks. */
static inline uint64_t type_extend(enum type type, uint64_t value)
{
    return type_formats[type].is_signed ? sign_extend(value, type_bits(type))
                                        : value & low_bits(type_bits(type));
}

/* The nearest value of an integer type narrower than 64 bits. */
static inline int64_t type_saturate(enum type type, int64_t value)
{
    int64_t most = (int64_t)low_bits(type_bits(type) - type_formats[type].is_signed);
    int64_t least = type_formats[type].is_signed ? -most - 1 : 0;
    return value < least ? least : value > most ? most : value;
}

static inline float float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double double_from_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t double_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

enum { DOUBLE_MANTISSA = 52, DOUBLE_BIAS = 1023 };

static inline double power_of_two(int exponent)
{
    return double_from_bits((uint64_t)(uint32_t)(exponent + DOUBLE_BIAS) << DOUBLE_MANTISSA);
}

static inline double type_least_normal(enum type type)
{
    return power_of_two(1 - type_bias(type));
}

/* The first magnitude that is not finite: infinity, or NaN in FP8, which has no infinity. The narrower
 * formats have neither. */
static inline uint64_t type_first_special(enum type type)
{
    if (type_bits(type) < 8)
        return UINT64_C(1) << (type_bits(type) - 1);
    return type == FP8 ? low_bits(7) : low_bits(type_formats[type].exponent_bits) << type_mantissa_bits(type);
}

/* What an invalid operation gives. */
static inline double default_nan(void)
{
    return double_from_bits(0xfff8000000000000);
}

/* A block scale: the exponent field of an f32. */
static inline double number_decode_e8m0(uint8_t bits)
{
    return bits == UINT8_MAX ? default_nan() : power_of_two(bits - type_bias(F32));
}

/* As MODE encodes them. */
enum rounding { ROUND_NEAREST, ROUND_UP, ROUND_DOWN, ROUND_TO_ZERO };

struct number_encoding {
    enum type type;
    enum rounding rounding;
    bool saturate; /* A finite value that is too large becomes the largest finite one. */
};

/* Exact, but that a signalling NaN may become quiet, and that 8-bit formats have only the default NaN.
 * Integers come extended, and have at most 32 bits. */
void numbers_decode(enum type type, const uint64_t *bits, double *values, unsigned count);
/* An integer type truncates and saturates, and takes NaN as 0. */
void numbers_encode(struct number_encoding encoding, const double *values, uint64_t *bits, unsigned count);
/* Turns denormals into zeros of the same sign. */
void numbers_flush(enum type type, uint64_t *bits, unsigned count);

static inline double number_decode(enum type type, uint64_t bits)
{
    double value;
    numbers_decode(type, &bits, &value, 1);
    return value;
}

static inline uint64_t number_encode(enum type type, double value)
{
    uint64_t bits;
    numbers_encode((struct number_encoding){type}, &value, &bits, 1);
    return bits;
}
