#include "isa/parser/span_map.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Numbered labels come in order, and this keeps each ten of them together in the cache. */
static inline uint32_t hash_of(struct span key)
{
    return key.length ? XXH3_64bits(key.start, key.length - 1) + (uint8_t)span_end(key)[-1] : 0;
}

static void grow(struct span_map *map)
{
    uint32_t capacity = MAX(map->capacity * 4, 16);
    struct span_entry *entries = g_new0(struct span_entry, capacity);
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (!map->entries[i].key)
            continue;
        uint32_t slot = map->entries[i].hash & (capacity - 1);
        while (entries[slot].key)
            slot = (slot + 1) & (capacity - 1);
        entries[slot] = map->entries[i];
    }
    g_free(map->entries);
    map->entries = entries;
    map->capacity = capacity;
}

/* The key's entry, or the free one where it belongs. */
static inline struct span_entry *probe(const struct span_map *map, struct span key, uint32_t hash)
{
    for (uint32_t slot = hash;; slot++) {
        struct span_entry *entry = &map->entries[slot & (map->capacity - 1)];
        if (!entry->key || (entry->hash == hash && span_equal((struct span){entry->key, entry->length}, key)))
            return entry;
    }
}

struct span_entry *span_map_entry(struct span_map *map, struct span key)
{
    if (map->count >= map->capacity / 4 * 3)
        grow(map);
    uint32_t hash = hash_of(key);
    struct span_entry *entry = probe(map, key, hash);
    if (!entry->key) {
        *entry = (struct span_entry){key.start, key.length, hash, NULL};
        map->count++;
    }
    return entry;
}

void *span_map_find(const struct span_map *map, struct span key)
{
    return map->capacity ? probe(map, key, hash_of(key))->value : NULL;
}

void span_map_clear(struct span_map *map)
{
    g_free(map->entries);
    *map = (struct span_map){0};
}
