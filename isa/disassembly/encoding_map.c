#include "isa/disassembly/encoding_map.h"

enum { FIRST_TABLE_BITS = 8 };

struct encoding_map encoding_map_new(void)
{
    return (struct encoding_map){g_new0(struct encoding_edge, 1 << FIRST_TABLE_BITS), FIRST_TABLE_BITS};
}

void encoding_map_clear(struct encoding_map *map)
{
    g_free(map->edges);
}

static void grow(struct encoding_map *map)
{
    g_autofree struct encoding_edge *old = map->edges;
    size_t old_count = (size_t)1 << map->bits++;
    map->edges = g_new0(struct encoding_edge, old_count * 2);
    for (size_t i = 0; i < old_count; i++)
        if (old[i].parent)
            *encoding_map_slot(map, old[i].parent, old[i].word) = old[i];
}

const struct encoding_edge *encoding_map_add(struct encoding_map *map, uint32_t root, const uint8_t *bytes,
                                             size_t size, void *value)
{
    uint32_t node = root;
    for (size_t at = 0; at < size; at += WORD_SIZE) {
        if (map->edge_count >= (size_t)1 << (map->bits - 1))
            grow(map);
        uint32_t word = little_endian(bytes + at, WORD_SIZE);
        struct encoding_edge *edge = encoding_map_slot(map, node, word);
        if (edge->parent == 0) {
            map->edge_count++;
            *edge = (struct encoding_edge){word, node, at + WORD_SIZE == size ? size / WORD_SIZE : 0};
            if (edge->size)
                edge->value = value;
            else
                edge->child = ENCODING_ROOT_LIMIT + map->edge_count;
        }
        if (edge->size)
            return edge;
        node = edge->child;
    }
    return NULL;
}
