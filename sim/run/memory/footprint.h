/* The bytes that an access touches in one address space, with neighbouring lanes merged. */
#pragma once

#include "sim/exec/access.h"

enum { MAX_EXTENTS = MAX_ACCESS_PARTS * MAX_LANES };

struct extent {
    uint64_t start, end;
};

/* Extents are in no order, and may overlap. */
struct access_footprint {
    unsigned count;
    struct extent extents[MAX_EXTENTS];
};

#define FOR_EACH_EXTENT(each, footprint)                     \
    for (const struct extent *(each) = (footprint)->extents; \
         (each) < (footprint)->extents + (footprint)->count; (each)++)

void footprint_of(struct access_footprint *footprint, const struct access *access, enum space space);

/* That of extents which count from `base`. */
static inline void footprint_place(struct access_footprint *footprint, const struct extent *extents,
                                   unsigned count, uint64_t base)
{
    footprint->count = count;
    for (unsigned i = 0; i < count; i++)
        footprint->extents[i] = (struct extent){extents[i].start + base, extents[i].end + base};
}

/* Past the highest byte. */
static inline uint64_t footprint_end(const struct access_footprint *footprint)
{
    uint64_t end = 0;
    for (unsigned i = 0; i < footprint->count; i++)
        end = MAX(end, footprint->extents[i].end);
    return end;
}

/* Whether every lane's `size` bytes are the same ones. */
static inline bool footprint_is_uniform(const struct access_footprint *footprint, unsigned size)
{
    return footprint->count == 1 && footprint->extents[0].end - footprint->extents[0].start == size;
}

/* And whole words too, as for a variable on the stack. */
static inline bool footprint_is_words_for_all(const struct access_footprint *footprint, unsigned size)
{
    return footprint_is_uniform(footprint, size) && (footprint->extents[0].start | size) % 4 == 0;
}

static inline uint64_t access_lanes_in(const struct access *access, enum space space)
{
    uint64_t lanes = 0;
    for (unsigned part = 0; part < access->part_count; part++)
        lanes |= access->parts[part].lanes[space];
    return lanes;
}

/* Visits the number of each block of 1 << `shift` bytes that an extent reaches into. */
#define FOR_EACH_BLOCK(block, extent, shift) \
    for (uint64_t block = (extent).start >> (shift); (block) <= ((extent).end - 1) >> (shift); (block)++)
