#include "sim/exec/formulas/single.h"

#include "sim/exec/place.h"

#include <math.h>

static inline float source(const struct words *in, unsigned index, unsigned lane)
{
    return float_from_bits(in->source[index][lane]);
}

VECTORISED uint32_t single_add(uint32_t *restrict result, const struct words *in)
{
    for (unsigned lane = 0; lane < 32; lane++)
        result[lane] = float_bits(source(in, 0, lane) + source(in, 1, lane));
    return 0;
}

VECTORISED uint32_t single_subtract(uint32_t *restrict result, const struct words *in)
{
    for (unsigned lane = 0; lane < 32; lane++)
        result[lane] = float_bits(source(in, 0, lane) - source(in, 1, lane));
    return 0;
}

VECTORISED uint32_t single_multiply(uint32_t *restrict result, const struct words *in)
{
    for (unsigned lane = 0; lane < 32; lane++)
        result[lane] = float_bits(source(in, 0, lane) * source(in, 1, lane));
    return 0;
}

static ALWAYS_INLINE void fuse(uint32_t *restrict result, const struct words *in)
{
#pragma GCC unroll 4
    for (unsigned lane = 0; lane < 32; lane++)
        result[lane] = float_bits(fmaf(source(in, 0, lane), source(in, 1, lane), source(in, 2, lane)));
}

/* Baseline x86-64 has no fused multiply-add, and a library call for each lane would dominate a run. */
#ifdef __x86_64__
__attribute__((target("fma"))) static void fuse_natively(uint32_t *restrict result, const struct words *in)
{
    fuse(result, in);
}
#endif

uint32_t single_fused(uint32_t *restrict result, const struct words *in)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("fma")) {
        fuse_natively(result, in);
        return 0;
    }
#endif
    fuse(result, in);
    return 0;
}

VECTORISED uint32_t single_compare(uint32_t *restrict result, const struct words *in)
{
    uint32_t flags = 0, relations = in->parameter;
    for (unsigned lane = 0; lane < 32; lane++) {
        float a = source(in, 0, lane), b = source(in, 1, lane);
        uint32_t relation = (a < b) * LESS | (a == b) * EQUAL | (a > b) * GREATER;
        result[lane] = (relation ? relation : UNORDERED) & relations;
        flags |= lane_bits[lane] & -(uint32_t)(result[lane] != 0);
    }
    return flags;
}
