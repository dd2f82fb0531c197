/* Sets of scalar registers. */
#pragma once

#include "isa/register_uses.h"

/* A bit for each register below REG_FLAT_SCRATCH. */
__extension__ typedef unsigned __int128 scalar_set __attribute__((aligned(8)));

static inline scalar_set scalars_from(unsigned first, unsigned count)
{
    return (((scalar_set)1 << count) - 1) << first;
}

static inline unsigned lowest_scalar(scalar_set set)
{
    return (uint64_t)set ? __builtin_ctzll((uint64_t)set) : 64 + __builtin_ctzll((uint64_t)(set >> 64));
}
