#include "sim/run/memory/caches/mall.h"

enum { EVICTED_BITS = 1 << 24, RETURNS_FOR_ONE_RETAINED = 16 };

void mall_clear(struct mall *mall)
{
    cache_clear(&mall->lines);
    g_free(mall->evicted);
}

static void note_eviction(struct mall *mall)
{
    uint32_t bit = number_hash(mall->lines.lines[mall->lines.oldest].number) % EVICTED_BITS;
    mall->evicted = mall->evicted ? mall->evicted : g_new0(uint64_t, EVICTED_BITS / 64);
    mall->evicted[bit / 64] |= UINT64_C(1) << bit % 64;
}

bool mall_prepare(struct mall *mall, uint64_t number, bool is_wanted)
{
    bool is_full = mall->lines.count == mall->lines.capacity;
    if (mall->lines.capacity == 0 || !(is_full || mall->earlier) || cache_find(&mall->lines, number))
        return is_wanted;
    uint32_t bit = number_hash(number) % EVICTED_BITS;
    bool is_back = mall->evicted && (mall->evicted[bit / 64] >> bit % 64 & 1);
    if (is_full)
        note_eviction(mall);
    /* A line that comes back would otherwise push out the next that is needed, and that one the next. */
    if (is_back)
        return is_wanted && ++mall->returns % RETURNS_FOR_ONE_RETAINED == 0;
    const struct cache_line *left = mall->earlier ? cache_find(mall->earlier, number) : NULL;
    if (left)
        cache_add(&mall->lines, number, is_wanted)->is_dirty = left->is_dirty;
    return is_wanted;
}

void mall_leave(const struct mall *mall, struct cache *left)
{
    for (uint32_t i = 0, at = mall->lines.oldest; i < mall->lines.count;
         i++, at = mall->lines.lines[at].newer) {
        const struct cache_line *line = &mall->lines.lines[at];
        struct cache_line *kept = cache_use(left, line->number, true);
        (kept ? kept : cache_add(left, line->number, true))->is_dirty = line->is_dirty;
    }
}
