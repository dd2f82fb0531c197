/* A map from text to pointers. Many lines of a file are looked up in one, which is why it is not GLib's. */
#pragma once

#include "base/text.h"

#include <stdint.h>

struct span_entry {
    const char *key; /* Borrowed. */
    uint32_t length, hash;
    void *value;
};

/* A zeroed map is an empty one. */
struct span_map {
    struct span_entry *entries;
    uint32_t capacity, count;
};

/* The key's entry, which is added with a NULL value if need be. Valid until the next call. */
struct span_entry *span_map_entry(struct span_map *map, struct span key);
/* The key's value, or NULL. */
void *span_map_find(const struct span_map *map, struct span key);
void span_map_clear(struct span_map *map);
