/* The number formats of the instruction set. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* FP8 and BF8 are the OCP formats E4M3 and E5M2. With F8F6F4, the instruction's modifiers choose. */
/* clang-format off */
enum type {
    NO_TYPE, U4, I4, U8, I8, U16, I16, U24, I24, U32, I32, U64, I64,
    FP8, BF8, F16, BF16, F32, F64, XF32, FP4, FP6, BF6, F8F6F4
};
/* clang-format on */
enum { TYPE_COUNT = F8F6F4 + 1 };

struct type_format {
    char name[7];
    uint8_t bits;
    bool is_signed;        /* Of an integer. */
    uint8_t exponent_bits; /* 0 for an integer. */
};

extern const struct type_format type_formats[TYPE_COUNT];

static inline bool type_is_float(enum type type)
{
    return type >= FP8;
}

static inline unsigned type_bits(enum type type)
{
    return type_formats[type].bits;
}
