/* Makes shortcuts and batches from the formulas themselves, so that they cannot differ. */
#pragma once

#include "sim/exec/formulas/formula.h"
#include "sim/exec/place.h"

static ALWAYS_INLINE uint32_t apply_wordwise(integer_formula *formula, uint32_t *restrict result,
                                             const struct word_sources *words, bool is_signed)
{
    const uint32_t *a = words->source[0], *b = words->source[1], *c = words->source[2];
    uint8_t parameter = words->parameter;
    uint32_t flags = 0;
#pragma GCC unroll 4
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

static ALWAYS_INLINE uint64_t apply_to_integers(integer_formula *formula, uint64_t *restrict values,
                                                uint64_t (*restrict sources)[MAX_LANES], struct integers in,
                                                unsigned count)
{
    uint64_t flags = 0;
    for (uint64_t lane = 0; lane < count; lane++) {
        struct integers own = {sources[0][lane], sources[1][lane], sources[2][lane],
                               in.bits,          in.is_signed,     in.parameter};
        values[lane] = formula(&own);
        flags |= (uint64_t)own.flag << lane;
    }
    return flags;
}

/* Defines FORMULA_integers. */
#define INTEGER_BATCH(formula)                                                                            \
    VECTORISED static uint64_t formula##_integers(uint64_t *restrict values,                              \
                                                  uint64_t (*restrict sources)[MAX_LANES],                \
                                                  const struct integers *in, unsigned count)              \
    {                                                                                                     \
        return in->is_signed                                                                              \
                   ? apply_to_integers(formula, values, sources,                                          \
                                       (struct integers){.bits = in->bits, true, in->parameter}, count)   \
                   : apply_to_integers(formula, values, sources,                                          \
                                       (struct integers){.bits = in->bits, false, in->parameter}, count); \
    }

/* Defines that and FORMULA_words. */
#define WORDWISE(formula)                                                                                \
    INTEGER_BATCH(formula)                                                                               \
    VECTORISED static uint32_t formula##_words(uint32_t *restrict result, const struct word_sources *in) \
    {                                                                                                    \
        return in->is_signed ? apply_wordwise(formula, result, in, true)                                 \
                             : apply_wordwise(formula, result, in, false);                               \
    }

static ALWAYS_INLINE uint32_t apply_widely(integer_formula *formula, uint32_t *restrict low,
                                           uint32_t *restrict high, struct wide_sources words)
{
    uint32_t flags = 0;
    for (unsigned lane = 0; lane < 32; lane++) {
        struct integers in = {words.low[0][lane] | (uint64_t)words.high[0][lane] << 32,
                              words.low[1][lane] | (uint64_t)words.high[1][lane] << 32,
                              words.low[2][lane] | (uint64_t)words.high[2][lane] << 32, 64};
        uint64_t result = formula(&in);
        low[lane] = (uint32_t)result;
        high[lane] = result >> 32;
        flags |= lane_bits[lane] & -(uint32_t)in.flag;
    }
    return flags;
}

/* Defines FORMULA_pairs. */
#define WIDE(formula)                                                                           \
    VECTORISED static uint32_t formula##_pairs(uint32_t *restrict low, uint32_t *restrict high, \
                                               const struct wide_sources *in)                   \
    {                                                                                           \
        return apply_widely(formula, low, high, *in);                                           \
    }

/* Defines FORMULA_reals. */
#define REAL_BATCH(formula)                                                                                \
    VECTORISED static void formula##_reals(double *restrict values, double (*restrict sources)[MAX_LANES], \
                                           const struct reals *model, unsigned count)                      \
    {                                                                                                      \
        struct reals in = *model;                                                                          \
        for (unsigned lane = 0; lane < count; lane++)                                                      \
            values[lane] = formula(&(struct reals){sources[0][lane], sources[1][lane], sources[2][lane],   \
                                                   in.type, in.parameter});                                \
    }

/* The fields of a row whose formula has one of those three. */
#define BATCHED(formula) .integer = (formula), .integers = formula##_integers
#define FAST(formula) BATCHED(formula), .shortcut = formula##_words
#define BATCHED_REAL(formula) .real = (formula), .reals = formula##_reals
