/* A set of byte strings that numbers them from 0 in order of arrival. The search spends most of its time
 * here, and GLib's table would cost it an allocation and a pointer more for each entry. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* A zeroed table is an empty one. */
struct intern_table {
    struct intern_slot *slots;
    const void **entries; /* They never move, and are aligned for a uint64_t. */
    uint32_t count, slot_count;
    size_t bytes; /* Roughly, all the memory that it holds. */
    struct arena arena;
};

/* The entry is new if the number returned is what `count` was. */
uint32_t intern(struct intern_table *table, const void *data, size_t size);
bool intern_contains(const struct intern_table *table, const void *data, size_t size);
void intern_clear(struct intern_table *table);
