/* Sets of registers, as an array of REGISTER_WORDS with a bit for each. */
#pragma once

#include "isa/registers.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

/* The last word is spare, so that a run may be read in one piece. */
enum { REGISTER_WORDS = REG_COUNT / 64 + 1, MOST_REGISTERS_TESTED = 56 };

static inline bool register_is_in(const uint64_t *set, unsigned reg)
{
    return set[reg / 64] >> reg % 64 & 1;
}

/* A bit for each of the registers that is in the set. They are no more than MOST_REGISTERS_TESTED. */
static inline uint64_t registers_in(const uint64_t *set, unsigned first, unsigned count)
{
    G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);
    uint64_t window;
    memcpy(&window, (const char *)set + first / 8, sizeof window);
    return window >> first % 8 & ((UINT64_C(1) << count) - 1);
}

/* Puts those from `first` up to `end` into the set, or takes them out. Returns whether any was in it. */
static inline bool registers_assign(uint64_t *set, unsigned first, unsigned end, bool are_members)
{
    uint64_t before = 0;
    for (unsigned run; first < end; first += run) {
        run = MIN(end - first, 64 - first % 64);
        uint64_t bits = UINT64_MAX >> (64 - run) << first % 64, *word = &set[first / 64];
        before |= *word & bits;
        *word = are_members ? *word | bits : *word & ~bits;
    }
    return before;
}
