/* The floating-point fields of the MODE register. */
#pragma once

#include "sim/exec/number.h"

/* First bits. */
enum {
    MODE_ROUND_32 = 0,
    MODE_ROUND_16_64 = 2,
    MODE_DENORM_32 = 4,
    MODE_DENORM_16_64 = 6,
    MODE_FP16_OVERFLOW = 23,
};

/* Those fields, and the switches for scalar prefetch and for performance counting. */
enum { MODE_WRITABLE = 0xff | 1 << MODE_FP16_OVERFLOW | 1 << 24 | 1 << 27 };
/* gfx1250 adds the VGPR banks, and the switches for replays and for volatile scratch. */
enum { MODE_WRITABLE_GFX1250 = MODE_WRITABLE | 0xff << 12 | 3 << 25 };

enum { DENORM_KEEP_INPUT = 1, DENORM_KEEP_OUTPUT = 2, DENORM_KEEP_ALL = 3 };

/* The fields for f32, and the value with which they ask for what the host's arithmetic does. */
enum {
    MODE_SINGLES_MASK = 3 << MODE_ROUND_32 | DENORM_KEEP_ALL << MODE_DENORM_32,
    MODE_HOST_SINGLES = ROUND_NEAREST << MODE_ROUND_32 | DENORM_KEEP_ALL << MODE_DENORM_32,
};

static inline enum rounding mode_rounding(uint32_t mode, enum type type)
{
    return (enum rounding)(mode >> (type == F32 ? MODE_ROUND_32 : MODE_ROUND_16_64) & 3);
}

static inline bool mode_saturates(uint32_t mode, enum type type)
{
    return (mode >> MODE_FP16_OVERFLOW & 1) && type_bits(type) <= 16;
}

/* Which denormals of a type are kept. MODE has no say over bf16 and the 8-bit formats. */
static inline unsigned mode_denormals(uint32_t mode, enum type type)
{
    if (type == F32)
        return mode >> MODE_DENORM_32 & DENORM_KEEP_ALL;
    return type == F16 || type == F64 ? mode >> MODE_DENORM_16_64 & DENORM_KEEP_ALL : DENORM_KEEP_ALL;
}
