/* A fully associative cache that evicts the line used longest ago. It takes memory only for lines in use.
 * It has a table of its own, as GLib's took a quarter of a run that reads much memory. */
#pragma once

#include "base/arena.h"
#include "base/vectorised.h"
#include "sim/run/memory/pages.h"

#include <stdbool.h>

/* It fills one line of the host's. */
struct cache_line {
    _Alignas(HOST_LINE_BYTES) uint64_t number;
    uint64_t ready;        /* When its data arrives. */
    uint64_t settled;      /* When the last request for it that is on its way to GL2 is performed. */
    const uint8_t *data;   /* NULL until it has any. Bytes that never change are not copied. */
    uint8_t *copy;         /* Use cache_copy. */
    uint32_t older, newer; /* A ring, in which the newest is followed by the oldest. */
    uint32_t queued;       /* How long its data stood in the queue */
    uint8_t queue;         /* for this enum resource. */
    bool is_dirty;         /* Its write-back has been paid for. */
};

/* A search looks at no line but the one that it wants. */
struct cache_bucket {
    uint32_t hash;
    uint32_t line; /* 1 + its index, or 0 for none. */
};

struct cache {
    uint32_t capacity, count; /* In lines. With no capacity, nothing may be added. */
    uint32_t line_shift;      /* An address, shifted by this, is its line's number. */
    uint32_t room;            /* In `lines`. */
    uint32_t bucket_mask;
    uint32_t oldest, newest;
    struct cache_bucket *buckets;
    struct cache_line *lines;
    uint64_t burst_start, burst_end; /* When it hands out the data that it has last been waiting for. */
    void *storage;                   /* What `lines` lies in. */
    struct arena copies;
};

/* In lines asked for. */
struct cache_use {
    uint64_t hits, misses;
};

struct cache cache_new(uint32_t bytes, uint32_t line_bytes);
void cache_clear(struct cache *cache);
/* Drops every line. */
void cache_invalidate(struct cache *cache);

static inline uint32_t cache_line_bytes(const struct cache *cache)
{
    return 1U << cache->line_shift;
}

/* Neighbouring lines get neighbouring buckets, which spares the host's caches. */
static inline uint32_t cache_hash(uint64_t number)
{
    enum { NEIGHBOURS = 4 };
    return (number / NEIGHBOURS * UINT64_C(0x9e3779b97f4a7c15) >> 32) + number;
}

/* Where the search for a line starts, in a cache that is not empty. */
static inline const struct cache_bucket *cache_first_bucket(const struct cache *cache, uint64_t number)
{
    return &cache->buckets[cache_hash(number) & cache->bucket_mask];
}

/* A line is good until the next is added. */
static inline struct cache_line *cache_find(const struct cache *cache, uint64_t number)
{
    if (cache->count == 0)
        return NULL;
    for (uint32_t hash = cache_hash(number), at = hash;; at++) {
        struct cache_bucket bucket = cache->buckets[at & cache->bucket_mask];
        if (!bucket.line)
            return NULL;
        if (bucket.hash == hash && G_LIKELY(cache->lines[bucket.line - 1].number == number))
            return &cache->lines[bucket.line - 1];
    }
}

/* Whether a pointer that was once good for some cache leads to this one's line of that number. */
static inline bool cache_has_at(const struct cache *cache, uint64_t number, const struct cache_line *line)
{
    return (uintptr_t)line - (uintptr_t)cache->lines < cache->count * sizeof *line && line->number == number;
}

static inline struct cache_line *cache_find_again(const struct cache *cache, uint64_t number,
                                                  struct cache_line *guess)
{
    return G_LIKELY(cache_has_at(cache, number, guess)) ? guess : cache_find(cache, number);
}

/* A line that is not there yet, with no data. One that is not `retained` is the next to go. */
struct cache_line *cache_add(struct cache *cache, uint64_t number, bool retained);
/* Finds a line, and counts that as a use. */
struct cache_line *cache_use(struct cache *cache, uint64_t number, bool retained);
/* Gives the line a copy of the bytes as its data, and returns that. */
uint8_t *cache_copy(struct cache *cache, struct cache_line *line, const uint8_t *bytes);
