#include "sim/check/order/workgroup/byte_reach.h"

#include "base/sorted.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static int compare_runs(const void *left, const void *right)
{
    const struct byte_run *a = left, *b = right;
    return COMPARE(a->first, b->first);
}

static int64_t end_of(const struct byte_run *run)
{
    return (int64_t)run->first + run->size;
}

static bool absorb(struct byte_run *into, const struct byte_run *next)
{
    if (into->first == next->first && into->size == next->size)
        into->waves |= next->waves;
    else if (into->waves == next->waves && next->first <= end_of(into))
        into->size = MAX(end_of(into), end_of(next)) - into->first;
    else
        return false;
    return true;
}

const struct byte_pattern *byte_pattern_new(struct arena *arena, GArray *runs,
                                            const struct byte_pattern *head)
{
    g_array_sort(runs, compare_runs);
    struct byte_pattern *pattern = arena_alloc(arena, sizeof *pattern + runs->len * sizeof *pattern->runs);
    *pattern = (struct byte_pattern){head->vague_waves, head->vague_waves, head->bound_waves,
                                     INT32_MAX,         INT32_MIN,         .addresses = head->addresses,
                                     head->lane_size};
    for (unsigned i = 0; i < runs->len; i++) {
        const struct byte_run *run = &g_array_index(runs, struct byte_run, i);
        if (!pattern->count || !absorb(&pattern->runs[pattern->count - 1], run))
            pattern->runs[pattern->count++] = *run;
        pattern->waves |= run->waves;
        pattern->first = MIN(pattern->first, run->first);
        pattern->end = MAX(pattern->end, end_of(run));
        pattern->longest = MAX(pattern->longest, pattern->runs[pattern->count - 1].size);
    }
    return pattern;
}

/* Picks the lowest two waves that stand as the query asks, one from each set. */
static bool pair_waves(const struct overlap_query *query, uint32_t a, uint32_t b, uint8_t pair[2])
{
    a &= query->waves[0];
    b &= query->waves[1];
    if (query->is_within_wave)
        a = b = a & b;
    else if (!(b & (b - 1)))
        a &= ~b;
    else
        b &= ~(a & -a);
    if (!a || !b)
        return false;
    pair[0] = __builtin_ctz(a);
    pair[1] = __builtin_ctz(b);
    return true;
}

/* It has no padding. */
struct known_miss {
    const struct byte_pattern *patterns[2];
    uint32_t shift, is_within_wave, waves[2];
};

static guint hash_miss(const void *miss)
{
    return XXH3_64bits(miss, sizeof(struct known_miss));
}

static gboolean equal_misses(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct known_miss)) == 0;
}

void known_misses_clear(struct known_misses *misses)
{
    g_clear_pointer(&misses->all, g_hash_table_unref);
    arena_clear(&misses->arena);
}

/* For reaches with the same base. */
static bool runs_meet(const struct overlap_query *query, struct known_misses *misses,
                      struct overlap_answer *answer)
{
    const struct byte_reach *left = query->reaches[0], *right = query->reaches[1];
    const struct byte_pattern *a = left->pattern, *b = right->pattern;
    int64_t shift = (int32_t)(left->offset - right->offset);
    if (a->first + shift >= b->end || b->first >= a->end + shift)
        return false;
    struct known_miss miss = {{a, b}, shift, query->is_within_wave, {query->waves[0], query->waves[1]}};
    if (!misses->all)
        misses->all = g_hash_table_new(hash_miss, equal_misses);
    if (g_hash_table_contains(misses->all, &miss))
        return false;
    bool meets_past_limit = false;
    const struct byte_run *near = b->runs, *b_end = b->runs + b->count;
    for (const struct byte_run *run = a->runs; run < a->runs + a->count && near < b_end; run++) {
        int64_t first = run->first + shift, end = first + run->size;
        while (near < b_end && end_of(near) <= first)
            near++;
        for (const struct byte_run *other = near; other < b_end && other->first < end; other++) {
            if (end_of(other) <= first || !pair_waves(query, run->waves, other->waves, answer->waves))
                continue;
            answer->address = MAX(first, other->first) + right->offset;
            if (left->base || answer->address < query->limit)
                return true;
            meets_past_limit = true;
        }
    }
    if (!meets_past_limit)
        g_hash_table_add(misses->all, arena_copy(&misses->arena, &miss, sizeof miss));
    return false;
}

/* Whether the two runs of bytes miss each other on a circle whose length is `mask` + 1. */
static bool miss_on_circle(uint32_t a, uint64_t a_size, uint32_t b, uint64_t b_size, uint32_t mask)
{
    return ((b - a) & mask) >= a_size && ((a - b) & mask) >= b_size;
}

static bool bounds_are_apart(const struct byte_reach *left, const struct byte_reach *right)
{
    struct numbers a = left->starts, b = right->starts;
    uint32_t known = (a.zeros | a.ones) & (b.zeros | b.ones), low_bits = known & ~(known + 1);
    /* The bits that an access can change by running on from its start. */
    uint32_t carried = (a.ones & low_bits) + (uint64_t)left->size > (uint64_t)low_bits + 1 ||
                               (b.ones & low_bits) + (uint64_t)right->size > (uint64_t)low_bits + 1
                           ? UINT32_MAX
                           : low_bits;
    return reaches_lie_apart(left, right) ||
           miss_on_circle(a.ones, left->size, b.ones, right->size, low_bits) ||
           ((a.ones ^ b.ones) & known & ~carried);
}

struct overlap_answer reaches_overlap(const struct overlap_query *query, struct known_misses *misses)
{
    const struct byte_reach *a = query->reaches[0], *b = query->reaches[1];
    struct overlap_answer answer = {OVERLAP_NEVER, .has_address = !a->base};
    if (!pair_waves(query, a->pattern->waves, b->pattern->waves, answer.waves))
        return answer;
    /* A base that differs between waves says nothing of another wave's address. One that differs between
     * lanes may bring any lane to another's, though a lane still meets itself. */
    enum variation variation = a->base ? a->base->variation : SAME_IN_WORKGROUP;
    if (a->base == b->base && (query->is_within_wave || variation == SAME_IN_WORKGROUP)) {
        if (runs_meet(query, misses, &answer)) {
            bool is_bound =
                (a->pattern->bound_waves >> answer.waves[0] | b->pattern->bound_waves >> answer.waves[1]) & 1;
            answer.overlap = is_bound ? OVERLAP_MAYBE : OVERLAP_SURELY;
            return answer;
        }
        if (variation != VARIES_BY_LANE &&
            !pair_waves(query, a->pattern->vague_waves, b->pattern->waves, answer.waves) &&
            !pair_waves(query, a->pattern->waves, b->pattern->vague_waves, answer.waves))
            return answer;
    }
    answer.overlap = bounds_are_apart(a, b) ? OVERLAP_NEVER : OVERLAP_MAYBE;
    return answer;
}
