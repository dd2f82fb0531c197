/* A fully associative cache that evicts the line used longest ago. It takes memory only for lines in use. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct cache_line {
    GList link;
    uint64_t number;
    uint64_t ready;   /* When its data arrives. */
    uint64_t settled; /* When the last request for it that is on its way to GL2 is performed. */
    bool has_data;
    uint8_t data[]; /* Only in a cache that holds data. */
};

struct cache {
    uint32_t capacity;   /* In lines. With none, nothing may be added. */
    uint32_t line_shift; /* An address, shifted by this, is its line's number. */
    uint32_t data_bytes;
    GHashTable *lines;
    GQueue order; /* The next to go is last. */
};

struct cache cache_new(uint32_t bytes, uint32_t line_bytes, bool holds_data);
/* Drops every line. The cache can be used again, and needs no other freeing. */
void cache_invalidate(struct cache *cache);

struct cache_line *cache_find(const struct cache *cache, uint64_t number);
/* A line that is not there yet, with no data. One that is not `retained` is the next to go. */
struct cache_line *cache_add(struct cache *cache, uint64_t number, bool retained);
/* Finds a line, and counts that as a use. */
struct cache_line *cache_use(struct cache *cache, uint64_t number, bool retained);
