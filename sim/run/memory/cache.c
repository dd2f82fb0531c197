#include "sim/run/memory/cache.h"

enum { FIRST_BUCKETS = 16, BUCKETS_PER_LINE = 2 };

struct cache cache_new(uint32_t bytes, uint32_t line_bytes, bool holds_data)
{
    return (struct cache){
        .capacity = bytes / line_bytes,
        .line_shift = __builtin_ctz(line_bytes),
        .data_bytes = holds_data ? line_bytes : 0,
    };
}

void cache_clear(struct cache *cache)
{
    g_free(cache->buckets);
    arena_clear(&cache->arena);
}

void cache_invalidate(struct cache *cache)
{
    for (struct cache_line *line = cache->oldest; cache->count > 0; cache->count--, line = line->newer) {
        *cache_bucket(cache, line->number) = NULL;
        line->next_in_bucket = cache->spare;
        cache->spare = line;
    }
    cache->oldest = NULL;
}

static void enter_ring(struct cache *cache, struct cache_line *line, bool retained)
{
    line->newer = cache->oldest ? cache->oldest : line;
    line->older = cache->oldest ? cache->oldest->older : line;
    line->newer->older = line->older->newer = line;
    if (!retained || !cache->oldest)
        cache->oldest = line;
}

static void leave_ring(struct cache *cache, struct cache_line *line)
{
    line->older->newer = line->newer;
    line->newer->older = line->older;
    if (cache->oldest == line)
        cache->oldest = line->newer == line ? NULL : line->newer;
}

static void enter_bucket(struct cache *cache, struct cache_line *line)
{
    struct cache_line **bucket = cache_bucket(cache, line->number);
    line->next_in_bucket = *bucket;
    *bucket = line;
}

static void grow_table(struct cache *cache)
{
    g_free(cache->buckets);
    cache->bucket_count = MAX(FIRST_BUCKETS, 2 * cache->bucket_count);
    cache->buckets = g_new0(struct cache_line *, cache->bucket_count);
    struct cache_line *line = cache->oldest;
    for (uint32_t i = 0; i < cache->count; i++, line = line->newer)
        enter_bucket(cache, line);
}

static struct cache_line *evict(struct cache *cache)
{
    struct cache_line *line = cache->oldest, **link = cache_bucket(cache, line->number);
    while (*link != line)
        link = &(*link)->next_in_bucket;
    *link = line->next_in_bucket;
    leave_ring(cache, line);
    return line;
}

static struct cache_line *take_line(struct cache *cache)
{
    if (cache->count == cache->capacity)
        return evict(cache);
    if (cache->count == cache->bucket_count / BUCKETS_PER_LINE)
        grow_table(cache);
    cache->count++;
    struct cache_line *line =
        cache->spare ? cache->spare : arena_alloc(&cache->arena, sizeof *line + cache->data_bytes);
    cache->spare = line->next_in_bucket;
    return line;
}

struct cache_line *cache_add(struct cache *cache, uint64_t number, bool retained)
{
    struct cache_line *line = take_line(cache);
    *line = (struct cache_line){.number = number};
    enter_bucket(cache, line);
    enter_ring(cache, line, retained);
    return line;
}

struct cache_line *cache_use(struct cache *cache, uint64_t number, bool retained)
{
    struct cache_line *line = cache_find(cache, number);
    if (line) {
        leave_ring(cache, line);
        enter_ring(cache, line, retained);
    }
    return line;
}
