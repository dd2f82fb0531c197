#include "sim/run/memory/cache.h"

#include "sim/run/memory/pages.h"

struct cache cache_new(uint32_t bytes, uint32_t line_bytes, bool holds_data)
{
    return (struct cache){
        .capacity = bytes / line_bytes,
        .line_shift = __builtin_ctz(line_bytes),
        .data_bytes = holds_data ? line_bytes : 0,
    };
}

void cache_invalidate(struct cache *cache)
{
    g_clear_pointer(&cache->lines, g_hash_table_unref);
    for (GList *link = cache->order.head, *next; link; link = next) {
        next = link->next;
        g_free(link->data);
    }
    g_queue_init(&cache->order);
}

struct cache_line *cache_find(const struct cache *cache, uint64_t number)
{
    return cache->lines ? g_hash_table_lookup(cache->lines, GSIZE_TO_POINTER(number)) : NULL;
}

static void enqueue(struct cache *cache, struct cache_line *line, bool retained)
{
    if (retained)
        g_queue_push_head_link(&cache->order, &line->link);
    else
        g_queue_push_tail_link(&cache->order, &line->link);
}

struct cache_line *cache_add(struct cache *cache, uint64_t number, bool retained)
{
    if (!cache->lines)
        cache->lines = g_hash_table_new(hash_of_number, NULL);
    struct cache_line *line;
    if (cache->order.length == cache->capacity) {
        line = g_queue_pop_tail_link(&cache->order)->data;
        g_hash_table_remove(cache->lines, GSIZE_TO_POINTER(line->number));
    } else {
        line = g_malloc(sizeof *line + cache->data_bytes);
    }
    *line = (struct cache_line){.link.data = line, .number = number};
    g_hash_table_insert(cache->lines, GSIZE_TO_POINTER(number), line);
    enqueue(cache, line, retained);
    return line;
}

struct cache_line *cache_use(struct cache *cache, uint64_t number, bool retained)
{
    struct cache_line *line = cache_find(cache, number);
    if (line) {
        g_queue_unlink(&cache->order, &line->link);
        enqueue(cache, line, retained);
    }
    return line;
}
