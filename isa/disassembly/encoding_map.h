/* A map from encodings to pointers. An encoding's length is not known until it is decoded, so the known ones
 * form trees with a word on each edge. The edges share one open hash table, which is not GLib's because
 * millions of look-ups are most of the work of reading a library. */
#pragma once

#include "base/bytes.h"
#include "isa/disassembly/machine_code.h"

/* Keys that have different roots, which are from 1 to this, are apart. */
enum { ENCODING_ROOT_LIMIT = 256 };

struct encoding_edge {
    uint32_t word;
    uint32_t parent : 29; /* A node's number; 0 in a free slot. */
    uint32_t size : 3;    /* In words, where an encoding ends; else 0. */
    union {
        void *value;
        uint32_t child;
    };
};

struct encoding_map {
    struct encoding_edge *edges;
    unsigned bits;
    uint32_t edge_count;
};

struct encoding_map encoding_map_new(void);
void encoding_map_clear(struct encoding_map *map);

/* Returns the last edge, as encoding_map_find would. One that is there already keeps its value. */
const struct encoding_edge *encoding_map_add(struct encoding_map *map, uint32_t root, const uint8_t *bytes,
                                             size_t size, void *value);

/* The edge, or the free slot where it belongs. */
static inline struct encoding_edge *encoding_map_slot(const struct encoding_map *map, uint32_t parent,
                                                      uint32_t word)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    size_t slot = (((uint64_t)parent << 32 | word) * golden_ratio) >> (64 - map->bits);
    for (;; slot = (slot + 1) & (((size_t)1 << map->bits) - 1)) {
        struct encoding_edge *edge = &map->edges[slot];
        if ((edge->word == word && edge->parent == parent) || edge->parent == 0)
            return edge;
    }
}

/* The last edge of the encoding that `bytes` start with, or NULL. Valid until the next addition. */
static inline const struct encoding_edge *encoding_map_find(const struct encoding_map *map, uint32_t root,
                                                            const uint8_t *bytes, size_t size)
{
    uint32_t node = root;
    for (size_t at = 0; at + WORD_SIZE <= size; at += WORD_SIZE) {
        const struct encoding_edge *edge = encoding_map_slot(map, node, little_endian(bytes + at, WORD_SIZE));
        if (edge->size)
            return edge;
        if (edge->parent == 0)
            break;
        node = edge->child;
    }
    return NULL;
}
