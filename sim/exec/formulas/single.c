#include "sim/exec/formulas/single.h"

#include "sim/exec/place.h"

#include <math.h>

static inline float source(const struct word_sources *in, unsigned index, unsigned lane)
{
    return float_from_bits(in->source[index][lane]);
}

/* Which NaN the host gives depends on the order in which its compiler put the operands. */
static ALWAYS_INLINE uint32_t nan_lanes(const uint32_t *result)
{
    uint32_t lanes = 0;
    for (unsigned lane = 0; lane < 32; lane++)
        lanes |= lane_bits[lane] & -(uint32_t)(isnan(float_from_bits(result[lane])) != 0);
    return lanes;
}

VECTORISED uint32_t single_add(uint32_t *restrict result, const struct word_sources *in)
{
    for (unsigned lane = 0; lane < 32; lane++)
        result[lane] = float_bits(source(in, 0, lane) + source(in, 1, lane));
    return nan_lanes(result);
}

VECTORISED uint32_t single_subtract(uint32_t *restrict result, const struct word_sources *in)
{
    for (unsigned lane = 0; lane < 32; lane++)
        result[lane] = float_bits(source(in, 0, lane) - source(in, 1, lane));
    return nan_lanes(result);
}

VECTORISED uint32_t single_multiply(uint32_t *restrict result, const struct word_sources *in)
{
    for (unsigned lane = 0; lane < 32; lane++)
        result[lane] = float_bits(source(in, 0, lane) * source(in, 1, lane));
    return nan_lanes(result);
}

static ALWAYS_INLINE uint32_t fuse(uint32_t *restrict result, const struct word_sources *in)
{
#pragma GCC unroll 4
    for (unsigned lane = 0; lane < 32; lane++)
        result[lane] = float_bits(fmaf(source(in, 0, lane), source(in, 1, lane), source(in, 2, lane)));
    return nan_lanes(result);
}

/* Baseline x86-64 has no fused multiply-add, and a library call for each lane would dominate a run. */
#ifdef __x86_64__
__attribute__((target("fma"))) static uint32_t fuse_natively(uint32_t *restrict result,
                                                             const struct word_sources *in)
{
    return fuse(result, in);
}
#endif

uint32_t single_fused(uint32_t *restrict result, const struct word_sources *in)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("fma"))
        return fuse_natively(result, in);
#endif
    return fuse(result, in);
}

VECTORISED uint32_t single_compare(uint32_t *restrict result, const struct word_sources *in)
{
    uint32_t flags = 0, relations = in->parameter;
    for (unsigned lane = 0; lane < 32; lane++) {
        float a = source(in, 0, lane), b = source(in, 1, lane);
        uint32_t relation = (a < b) * RELATION_LESS | (a == b) * RELATION_EQUAL | (a > b) * RELATION_GREATER;
        result[lane] = (relation ? relation : RELATION_UNORDERED) & relations;
        flags |= lane_bits[lane] & -(uint32_t)(result[lane] != 0);
    }
    return flags;
}

/* An integer that is in the order of the number, with -0 below +0. */
static inline int32_t rank(uint32_t bits)
{
    return (int32_t)(bits ^ (bits >> 31 ? INT32_MAX : 0));
}

VECTORISED uint32_t single_extreme(uint32_t *restrict result, const struct word_sources *in)
{
    const uint32_t *first = in->source[0], *second = in->source[1];
    uint32_t most = in->parameter & MOST ? UINT32_MAX : 0,
             nan_wins = in->parameter & NAN_WINS ? UINT32_MAX : 0;
    for (unsigned lane = 0; lane < 32; lane++) {
        uint32_t a = first[lane], b = second[lane];
        float x = float_from_bits(a), y = float_from_bits(b);
        uint32_t a_is_nan = -(uint32_t)(isnan(x) != 0), b_is_nan = -(uint32_t)(isnan(y) != 0);
        uint32_t takes_b = ((-(uint32_t)(rank(b) < rank(a)) ^ most) | a_is_nan) & ~b_is_nan;
        uint32_t is_nan = (a_is_nan & b_is_nan) | ((a_is_nan | b_is_nan) & nan_wins);
        result[lane] = (float_bits(x + y) & is_nan) | (((a & ~takes_b) | (b & takes_b)) & ~is_nan);
    }
    return nan_lanes(result);
}
