/* A fully associative cache that evicts the line used longest ago. It takes memory only for lines in use.
 * It has a table of its own, as GLib's took a quarter of a run that reads much memory. */
#pragma once

#include "base/arena.h"
#include "sim/run/memory/pages.h"

#include <stdbool.h>

struct cache_line {
    uint64_t number;
    struct cache_line *next_in_bucket;
    struct cache_line *older, *newer; /* A ring, in which the newest is followed by the oldest. */
    uint64_t ready;                   /* When its data arrives. */
    uint64_t settled; /* When the last request for it that is on its way to GL2 is performed. */
    uint32_t queued;  /* How long its data stood in the queue */
    uint8_t queue;    /* for this enum resource. */
    bool has_data;
    bool is_dirty;                     /* Its write-back has been paid for. */
    _Alignas(uint64_t) uint8_t data[]; /* Only in a cache that holds data. */
};

struct cache {
    uint32_t capacity, count; /* In lines. With no capacity, nothing may be added. */
    uint32_t line_shift;      /* An address, shifted by this, is its line's number. */
    uint32_t data_bytes;
    uint32_t bucket_count;
    struct cache_line **buckets;
    struct cache_line *oldest;
    struct cache_line *spare; /* Joined by `next_in_bucket`. */
    struct arena arena;
    uint64_t burst_start, burst_end; /* When it hands out the data that it has last been waiting for. */
};

/* In lines asked for. */
struct cache_use {
    uint64_t hits, misses;
};

struct cache cache_new(uint32_t bytes, uint32_t line_bytes, bool holds_data);
void cache_clear(struct cache *cache);
/* Drops every line. */
void cache_invalidate(struct cache *cache);

/* Neighbouring lines get neighbouring buckets, which spares the host's caches. */
static inline struct cache_line **cache_bucket(const struct cache *cache, uint64_t number)
{
    enum { NEIGHBOURS = 32 };
    return &cache->buckets[(number + number_hash(number / NEIGHBOURS)) & (cache->bucket_count - 1)];
}

static inline struct cache_line *cache_find(const struct cache *cache, uint64_t number)
{
    struct cache_line *line = cache->count > 0 ? *cache_bucket(cache, number) : NULL;
    while (line && line->number != number)
        line = line->next_in_bucket;
    return line;
}

/* A line that is not there yet, with no data. One that is not `retained` is the next to go. */
struct cache_line *cache_add(struct cache *cache, uint64_t number, bool retained);
/* Finds a line, and counts that as a use. */
struct cache_line *cache_use(struct cache *cache, uint64_t number, bool retained);
