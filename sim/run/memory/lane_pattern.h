/* Which lane of an access is at which address, as runs of neighbouring lanes that are evenly spaced. */
#pragma once

#include "sim/run/memory/footprint.h"

struct lane_run {
    uint64_t offset; /* Of its first lane, from the access's base. */
    int32_t stride;  /* 0 for one lane, and for lanes that share an address. */
    uint8_t lane, count, part;
};

/* A copy that is kept is cut short after its last run, and has the footprint too. */
struct lane_pattern {
    const struct extent *extents; /* From the base. */
    unsigned extent_count;
    struct extent hull;

    unsigned size; /* Of each lane's piece. */
    unsigned count;
    struct lane_run runs[MAX_EXTENTS];
};

/* Lanes of one run are at one address or do not overlap at all. */
void lane_pattern_of(struct lane_pattern *pattern, const struct access *access, enum space space,
                     uint64_t base);

static inline size_t lane_pattern_bytes(const struct lane_pattern *pattern)
{
    return offsetof(struct lane_pattern, runs) + pattern->count * sizeof pattern->runs[0];
}

/* Of a pattern that is kept. */
static inline void lane_pattern_footprint(const struct lane_pattern *pattern, uint64_t base,
                                          struct access_footprint *footprint)
{
    footprint_place(footprint, pattern->extents, pattern->extent_count, base);
}

/* The load that has the pattern, in all of its lanes. It has no data yet. */
void lane_pattern_load(const struct lane_pattern *pattern, uint64_t base, enum space space,
                       struct access *access);
