/* Makes the shortcut of an integer formula from the formula itself, so that the two cannot differ. */
#pragma once

#include "sim/exec/formula.h"
#include "sim/exec/place.h"

__attribute__((always_inline)) static inline uint32_t
apply_wordwise(integer_formula *formula, uint32_t *restrict result, const struct words *words, bool is_signed)
{
    const uint32_t *a = words->source[0], *b = words->source[1], *c = words->source[2];
    uint8_t parameter = words->parameter;
    uint32_t flags = 0;
    for (unsigned lane = 0; lane < 32; lane++) {
        struct integers in = {a[lane], b[lane], c[lane], 32, is_signed, parameter};
        if (is_signed) {
            in.a = (uint64_t)(int32_t)a[lane];
            in.b = (uint64_t)(int32_t)b[lane];
            in.c = (uint64_t)(int32_t)c[lane];
        }
        result[lane] = (uint32_t)formula(&in);
        flags |= lane_bits[lane] & -(uint32_t)in.flag;
    }
    return flags;
}

/* Defines FORMULA_words. */
#define WORDWISE(formula)                                                              \
    static uint32_t formula##_words(uint32_t *restrict result, const struct words *in) \
    {                                                                                  \
        return in->is_signed ? apply_wordwise(formula, result, in, true)               \
                             : apply_wordwise(formula, result, in, false);             \
    }

/* The fields of a row whose formula has a shortcut. */
#define FAST(formula) .integer = (formula), .shortcut = formula##_words
