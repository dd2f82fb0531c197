#include "sim/run/memory/footprint.h"

/* Lanes often repeat a short pattern, as when two rows of a tile read the same column. */
enum { EXTENTS_SEARCHED = 4 };

static void add_extent(struct access_footprint *footprint, struct extent extent)
{
    for (unsigned back = 1; back <= MIN(footprint->count, EXTENTS_SEARCHED); back++) {
        struct extent *known = &footprint->extents[footprint->count - back];
        if (extent.start <= known->end && extent.end >= known->start) {
            *known = (struct extent){MIN(known->start, extent.start), MAX(known->end, extent.end)};
            return;
        }
    }
    footprint->extents[footprint->count++] = extent;
}

void footprint_of(struct access_footprint *footprint, const struct access *access, enum space space)
{
    footprint->count = 0;
    uint64_t size = access->size;
    for (const struct access_part *part = access->parts; part < access->parts + access->part_count; part++) {
        if (!part->lanes[space])
            continue;
        uint64_t start = part->address[__builtin_ctzll(part->lanes[space])], length = 0;
        FOR_EACH_LANE(lane, part->lanes[space]) {
            uint64_t offset = part->address[lane] - start;
            if (offset <= length) {
                length = MAX(length, offset + size);
            } else {
                add_extent(footprint, (struct extent){start, start + length});
                start = part->address[lane];
                length = size;
            }
        }
        add_extent(footprint, (struct extent){start, start + length});
    }
}
