/* Whole numbers of steps. */
#pragma once

#include <stdint.h>

static inline uint64_t divide_up(uint64_t value, uint64_t divisor)
{
    return (value + divisor - 1) / divisor;
}

/* To a multiple of `step`. */
static inline uint64_t round_up(uint64_t value, uint64_t step)
{
    return divide_up(value, step) * step;
}
