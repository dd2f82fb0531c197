/* Sets of scalar registers. */
#pragma once

#include "isa/register_uses.h"

/* A bit for each register below REG_FLAT_SCRATCH. */
__extension__ typedef unsigned __int128 scalar_set;

struct scalar_use {
    scalar_set read, written;
};

static inline scalar_set scalars_from(unsigned first, unsigned count)
{
    return (((scalar_set)1 << count) - 1) << first;
}

static inline unsigned lowest_scalar(scalar_set set)
{
    return (uint64_t)set ? __builtin_ctzll((uint64_t)set) : 64 + __builtin_ctzll((uint64_t)(set >> 64));
}

static inline struct scalar_use scalar_use_of(const struct instruction *instruction, bool wave64)
{
    struct scalar_use sets = {0};
    FOR_EACH_USE(use, instruction, wave64, OPERAND_READ | OPERAND_WRITTEN) {
        scalar_set set = use.first < REG_FLAT_SCRATCH ? scalars_from(use.first, use.count) : 0;
        sets.read |= use.operand->flags & OPERAND_READ ? set : 0;
        sets.written |= use.operand->flags & OPERAND_WRITTEN ? set : 0;
    }
    return sets;
}
