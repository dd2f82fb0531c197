#include "sim/run/memory/footprint.h"

#include "base/vectorised.h"

/* Lanes often repeat a short pattern, as when two rows of a tile read the same column. */
enum { EXTENTS_SEARCHED = 4, EXTENTS_WHEN_SCATTERED = 6 };

static ALWAYS_INLINE void add_extent(struct access_footprint *footprint, struct extent extent)
{
    unsigned searched =
        footprint->count > EXTENTS_WHEN_SCATTERED ? 0 : MIN(footprint->count, EXTENTS_SEARCHED);
    for (unsigned back = 1; back <= searched; back++) {
        struct extent *known = &footprint->extents[footprint->count - back];
        /* They touch. This is one test, as either half by itself is a toss-up in a scattered access. */
        if (extent.end - known->start <= known->end - known->start + (extent.end - extent.start)) {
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
