/* An instruction's lanes mostly lie in the same pattern each time, only at another address. Its footprint and
 * its bank conflicts are then those of the time before. */
#pragma once

#include "base/arena.h"
#include "sim/run/memory/lane_pattern.h"

/* Neighbouring lanes that are moved at once where their addresses allow. */
enum { OCTET = 8, OCTET_BYTES = OCTET * sizeof(uint32_t) };

enum { SHAPE_SLOTS = 512, MAX_SHAPE_PARTS = 2, MAX_SHAPE_EXTENTS = 32 };

/* Addresses are relative to the first lane's. */
struct lane_shape {
    unsigned lanes, part_count, size, misalignment;
    unsigned lds_passes; /* For the caller to fill in; 0 until then. */
    bool is_dense;       /* Every eight neighbouring lanes access eight consecutive words. */
    bool has_recurred;
    const struct lane_pattern *pattern; /* Once it has, unless there are too many. */
    unsigned extent_count;
    struct extent extents[MAX_SHAPE_EXTENTS];
    uint64_t offsets[MAX_SHAPE_PARTS][MAX_LANES];
};

/* A zeroed one is empty. */
struct lane_shapes {
    struct lane_shape **slots;
    GHashTable *patterns; /* Each different. They last as long as this. */
    struct arena arena;
};

void shapes_clear(struct lane_shapes *shapes);

/* footprint_of, for an access that has lanes in the space. Returns its shape, which is good until the next
 * call, or NULL if it is not worth keeping. */
struct lane_shape *shapes_footprint(struct lane_shapes *shapes, uint32_t statement,
                                    const struct access *access, enum space space,
                                    struct access_footprint *footprint);
