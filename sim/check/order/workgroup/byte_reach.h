/* The bytes that each wave of a workgroup reaches with one instruction, and whether two such sets meet. */
#pragma once

#include "base/arena.h"
#include "sim/check/order/faults.h"
#include "sim/check/values/value.h"

struct byte_run {
    int32_t first; /* Signed, since an offset may bring a negative address into range. */
    uint32_t size;
    uint32_t waves;
};

/* What many accesses share, apart from their offsets. */
struct byte_pattern {
    uint32_t waves;       /* Those that may have an active lane. */
    uint32_t vague_waves; /* Those that reach more than the runs say. */
    uint32_t bound_waves; /* Those that may reach less. */
    int64_t first, end;   /* Of all the runs. */
    uint32_t longest, count;
    /* Where the runs are of one address for each work-item: those, and the size of each. Else NULL. */
    const struct item_table *addresses;
    uint32_t lane_size;
    struct byte_run runs[]; /* By `first`. */
};

/* Sorts the struct byte_run. Of `head`, it takes the vague and bound waves, and the addresses. */
const struct byte_pattern *byte_pattern_new(struct arena *arena, GArray *runs,
                                            const struct byte_pattern *head);

/* The pattern, moved by `base` and `offset`. */
struct byte_reach {
    const struct byte_pattern *pattern;
    const struct value *base; /* NULL for none. */
    /* The test of which lanes take part, if the pattern could not tell; else NULL. */
    const struct value *guard;
    uint32_t offset;
    /* A rough bound that holds whatever the base is, and in vague waves: `size` bytes from any of `starts`.
     */
    uint32_t size;
    struct numbers starts;
};

/* Patterns that were found to miss each other, since loops ask the same again and again. Start it zeroed. */
struct known_misses {
    GHashTable *all;
    struct arena arena;
};

void known_misses_clear(struct known_misses *misses);

struct overlap_query {
    const struct byte_reach *reaches[2];
    uint32_t waves[2];
    bool is_within_wave; /* Else it is between different waves. */
    uint32_t limit; /* Known addresses from here on reach nothing, which is how kernels switch lanes off. */
};

struct overlap_answer reaches_overlap(const struct overlap_query *query, struct known_misses *misses);

/* A quick test by the first and last bytes. False if they may meet. */
static inline bool reaches_lie_apart(const struct byte_reach *a, const struct byte_reach *b)
{
    return b->starts.first - a->starts.first >= (uint64_t)(a->starts.last - a->starts.first) + a->size &&
           a->starts.first - b->starts.first >= (uint64_t)(b->starts.last - b->starts.first) + b->size;
}
