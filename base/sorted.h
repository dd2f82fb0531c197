/* Putting arrays in the order of a key, and searching them. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* -1, 0 or 1, as a sort wants. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* How many elements of a sorted array have a uint32_t key, at `offset` in each, that is at most `key`. */
static inline uint32_t count_up_to(const void *elements, uint32_t count, size_t size, size_t offset,
                                   uint64_t key)
{
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2, value;
        memcpy(&value, (const char *)elements + middle * size + offset, sizeof value);
        if (value <= key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#define COUNT_UP_TO(elements, count, type, member, key) \
    count_up_to((elements), (count), sizeof(type), offsetof(type, member), (key))
