#include "sim/run/memory/shapes.h"

#include "base/vectorised.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MAX_PATTERNS = 1 << 14 };

/* Shapes are of whole groups of this many lanes, so that their loops have a fixed length. */
enum { LANE_GROUP = 32 };

void shapes_clear(struct lane_shapes *shapes)
{
    for (unsigned i = 0; shapes->slots && i < SHAPE_SLOTS; i++)
        g_free(shapes->slots[i]);
    g_free(shapes->slots);
    g_clear_pointer(&shapes->patterns, g_hash_table_unref);
    arena_clear(&shapes->arena);
}

/* 0 unless every part has all the lanes of a wave32 or of a wave64 in the space. */
static unsigned full_lanes(const struct access *access, enum space space)
{
    uint64_t lanes = access->parts[0].lanes[space];
    if (access->part_count > MAX_SHAPE_PARTS || access->parts[access->part_count - 1].lanes[space] != lanes)
        return 0;
    return lanes == UINT32_MAX ? LANE_GROUP : lanes == UINT64_MAX ? MAX_LANES : 0;
}

static ALWAYS_INLINE uint64_t differences(const uint64_t *addresses, const uint64_t *offsets, uint64_t base)
{
    uint64_t difference = 0;
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < LANE_GROUP; lane++)
        difference |= (addresses[lane] - base) ^ offsets[lane];
    return difference;
}

VECTORISED static bool fits(const struct lane_shape *shape, const struct access *access, unsigned lanes)
{
    uint64_t base = access->parts[0].address[0], difference = 0;
    if (shape->lanes != lanes || shape->part_count != access->part_count || shape->size != access->size ||
        shape->misalignment != base % 4)
        return false;
    for (unsigned part = 0; part < access->part_count; part++)
        for (unsigned first = 0; first < lanes; first += LANE_GROUP)
            difference |=
                differences(access->parts[part].address + first, shape->offsets[part] + first, base);
    return difference == 0;
}

static bool is_dense(const struct lane_shape *shape)
{
    for (unsigned part = 0; part < shape->part_count; part++)
        for (unsigned lane = 0; lane < shape->lanes; lane++)
            if (shape->offsets[part][lane] != shape->offsets[part][lane / OCTET * OCTET] + lane % OCTET * 4)
                return false;
    return shape->size == 4;
}

static void learn(struct lane_shape *shape, const struct access *access, unsigned lanes,
                  const struct access_footprint *footprint)
{
    uint64_t base = access->parts[0].address[0];
    shape->lanes = lanes;
    shape->part_count = access->part_count;
    shape->size = access->size;
    shape->misalignment = base % 4;
    shape->lds_passes = 0;
    shape->has_recurred = false;
    shape->pattern = NULL;
    shape->extent_count = footprint->count;
    for (unsigned i = 0; i < footprint->count; i++)
        shape->extents[i] =
            (struct extent){footprint->extents[i].start - base, footprint->extents[i].end - base};
    for (unsigned part = 0; part < access->part_count; part++)
        for (unsigned lane = 0; lane < lanes; lane++)
            shape->offsets[part][lane] = access->parts[part].address[lane] - base;
    shape->is_dense = is_dense(shape);
}

static guint hash_pattern(gconstpointer key)
{
    const struct lane_pattern *pattern = key;
    return XXH3_64bits(pattern->runs, pattern->count * sizeof pattern->runs[0]);
}

static gboolean patterns_equal(gconstpointer left, gconstpointer right)
{
    const struct lane_pattern *a = left, *b = right;
    return a->size == b->size && a->count == b->count &&
           memcmp(a->runs, b->runs, a->count * sizeof a->runs[0]) == 0;
}

G_GNUC_NO_INLINE static const struct lane_pattern *lasting_pattern(struct lane_shapes *shapes,
                                                                   const struct lane_shape *shape,
                                                                   const struct access *access,
                                                                   enum space space)
{
    struct lane_pattern pattern;
    lane_pattern_of(&pattern, access, space, access->parts[0].address[0]);
    if (!shapes->patterns)
        shapes->patterns = g_hash_table_new(hash_pattern, patterns_equal);
    struct lane_pattern *lasting = g_hash_table_lookup(shapes->patterns, &pattern);
    if (!lasting && g_hash_table_size(shapes->patterns) < MAX_PATTERNS) {
        pattern.extents =
            arena_copy(&shapes->arena, shape->extents, shape->extent_count * sizeof shape->extents[0]);
        pattern.extent_count = shape->extent_count;
        pattern.hull = shape->extents[0];
        for (const struct extent *extent = shape->extents; extent < shape->extents + shape->extent_count;
             extent++)
            pattern.hull = (struct extent){MIN((int64_t)pattern.hull.start, (int64_t)extent->start),
                                           MAX((int64_t)pattern.hull.end, (int64_t)extent->end)};
        lasting = arena_copy(&shapes->arena, &pattern, lane_pattern_bytes(&pattern));
        g_hash_table_add(shapes->patterns, lasting);
    }
    return lasting;
}

struct lane_shape *shapes_footprint(struct lane_shapes *shapes, uint32_t statement,
                                    const struct access *access, enum space space,
                                    struct access_footprint *footprint)
{
    unsigned lanes = full_lanes(access, space);
    if (lanes == 0) {
        footprint_of(footprint, access, space);
        return NULL;
    }
    if (!shapes->slots)
        shapes->slots = g_new0(struct lane_shape *, SHAPE_SLOTS);
    struct lane_shape **slot = &shapes->slots[statement % SHAPE_SLOTS];
    if (*slot && fits(*slot, access, lanes)) {
        if (!(*slot)->has_recurred)
            (*slot)->pattern = lasting_pattern(shapes, *slot, access, space);
        (*slot)->has_recurred = true;
        footprint_place(footprint, (*slot)->extents, (*slot)->extent_count, access->parts[0].address[0]);
        return *slot;
    }
    footprint_of(footprint, access, space);
    if (footprint->count > MAX_SHAPE_EXTENTS)
        return NULL;
    if (!*slot)
        *slot = g_new(struct lane_shape, 1);
    learn(*slot, access, lanes, footprint);
    return *slot;
}
