#include "sim/run/memory/caches/cache.h"

#include <string.h>

enum { FIRST_ROOM = 4, BUCKETS_PER_LINE = 2 };

struct cache cache_new(uint32_t bytes, uint32_t line_bytes)
{
    return (struct cache){.capacity = bytes / line_bytes, .line_shift = __builtin_ctz(line_bytes)};
}

void cache_clear(struct cache *cache)
{
    g_free(cache->buckets);
    g_free(cache->storage);
    arena_clear(&cache->copies);
}

static struct cache_bucket *bucket_of(const struct cache *cache, uint32_t index)
{
    uint32_t at = cache_hash(cache->lines[index].number);
    while (cache->buckets[at & cache->bucket_mask].line != index + 1)
        at++;
    return &cache->buckets[at & cache->bucket_mask];
}

void cache_invalidate(struct cache *cache)
{
    while (cache->count > 0)
        bucket_of(cache, --cache->count)->line = 0;
}

/* The ring has at least one other line. */
static void enter_ring(struct cache *cache, uint32_t index, bool retained)
{
    cache->lines[index].newer = cache->oldest;
    cache->lines[index].older = cache->newest;
    cache->lines[cache->oldest].older = cache->lines[cache->newest].newer = index;
    *(retained ? &cache->newest : &cache->oldest) = index;
}

static inline void move_in_ring(struct cache *cache, uint32_t index, bool retained)
{
    const struct cache_line *line = &cache->lines[index];
    if (index == (retained ? cache->newest : cache->oldest))
        return;
    /* From one end to the other, the ring only turns. */
    if (index == (retained ? cache->oldest : cache->newest)) {
        cache->oldest = retained ? line->newer : index;
        cache->newest = retained ? index : line->older;
        return;
    }
    cache->lines[line->older].newer = line->newer;
    cache->lines[line->newer].older = line->older;
    enter_ring(cache, index, retained);
}

static inline void enter_bucket(struct cache *cache, struct cache_bucket bucket)
{
    uint32_t at = bucket.hash;
    while (cache->buckets[at & cache->bucket_mask].line)
        at++;
    cache->buckets[at & cache->bucket_mask] = bucket;
}

/* Those that had to pass the bucket move up. */
static void leave_bucket(struct cache *cache, uint32_t index)
{
    struct cache_bucket *buckets = cache->buckets;
    uint32_t mask = cache->bucket_mask, hole = bucket_of(cache, index) - buckets;
    for (uint32_t at = (hole + 1) & mask; buckets[at].line; at = (at + 1) & mask)
        if (((at - buckets[at].hash) & mask) >= ((at - hole) & mask)) {
            buckets[hole] = buckets[at];
            hole = at;
        }
    buckets[hole].line = 0;
}

G_GNUC_NO_INLINE static void grow(struct cache *cache)
{
    struct cache old = *cache;
    cache->room = MAX(FIRST_ROOM, 2 * old.room);
    cache->storage = g_malloc0((cache->room + (size_t)1) * sizeof *cache->lines);
    cache->lines = host_line_from(cache->storage);
    cache->buckets = g_new0(struct cache_bucket, (size_t)cache->room * BUCKETS_PER_LINE);
    cache->bucket_mask = cache->room * BUCKETS_PER_LINE - 1;
    if (old.room > 0)
        memcpy(cache->lines, old.lines, old.room * sizeof *old.lines);
    for (uint32_t at = 0; at < old.room * BUCKETS_PER_LINE; at++)
        if (old.buckets[at].line)
            enter_bucket(cache, old.buckets[at]);
    g_free(old.buckets);
    g_free(old.storage);
}

/* They are the lines that the host has not seen for longest. */
static ALWAYS_INLINE void prefetch_next_to_go(const struct cache *cache)
{
    const struct cache_line *next = &cache->lines[cache->oldest];
    __builtin_prefetch(cache_first_bucket(cache, next->number));
    __builtin_prefetch(&cache->lines[next->newer]);
}

struct cache_line *cache_add(struct cache *cache, uint64_t number, bool retained)
{
    uint32_t index = cache->oldest;
    if (cache->count == cache->capacity) {
        leave_bucket(cache, index);
        move_in_ring(cache, index, retained);
        prefetch_next_to_go(cache);
    } else {
        if (cache->count == cache->room)
            grow(cache);
        index = cache->count++;
        if (index == 0)
            cache->oldest = cache->newest = 0;
        enter_ring(cache, index, retained);
    }
    struct cache_line *line = &cache->lines[index];
    *line = (struct cache_line){number, .copy = line->copy, .older = line->older, .newer = line->newer};
    enter_bucket(cache, (struct cache_bucket){cache_hash(number), index + 1});
    return line;
}

struct cache_line *cache_use(struct cache *cache, uint64_t number, bool retained)
{
    struct cache_line *line = cache_find(cache, number);
    if (line)
        move_in_ring(cache, line - cache->lines, retained);
    return line;
}

uint8_t *cache_copy(struct cache *cache, struct cache_line *line, const uint8_t *bytes)
{
    if (!line->copy)
        line->copy = arena_alloc(&cache->copies, cache_line_bytes(cache));
    if (bytes != line->copy)
        memcpy(line->copy, bytes, cache_line_bytes(cache));
    line->data = line->copy;
    return line->copy;
}
