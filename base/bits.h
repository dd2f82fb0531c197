/* Sets that are held in one word. */
#pragma once

#include <stdint.h>

/* Visits the set bits of `mask`, lowest first. */
#define FOR_EACH_BIT(index, mask)               \
    for (uint64_t index##_left = (mask), index; \
         index##_left && ((index) = __builtin_ctzll(index##_left), 1); index##_left &= index##_left - 1)
