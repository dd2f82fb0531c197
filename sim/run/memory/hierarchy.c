/* The data in the caches. routes.c has their timing. */
#include "sim/run/memory/hierarchy.h"

enum { MEGA_PER_GIGA = 1000 };

static struct link link_new(uint64_t line_bytes, uint64_t bytes, uint64_t cycles)
{
    return (struct link){.time_per_line = line_bytes * cycles * LINK_TIME_UNITS / bytes};
}

void hierarchy_init(struct hierarchy *hierarchy, const struct machine *machine, unsigned wgp_count,
                    struct memory *memory, const struct jitter *jitter)
{
    uint32_t near_line = machine->gl0_line_bytes, far_line = machine->gl2_line_bytes;
    *hierarchy = (struct hierarchy){
        .machine = machine,
        .jitter = jitter,
        .memory = memory,
        .wgp_count = wgp_count,
        .cus = g_new0(struct cu_path, (size_t)wgp_count * CUS_PER_WGP),
        .scalar_caches = g_new(struct cache, wgp_count),
        .arrays = g_new(struct array_path, machine_arrays(machine)),
        .gl2 = cache_new(machine->gl2_bytes, far_line, false),
        .mall = cache_new(machine->mall_bytes, far_line, false),
        .gl2_link = link_new(near_line, machine->gl2_bytes_per_cycle, 1),
        .mall_link = link_new(far_line, machine->mall_bytes_per_cycle, 1),
        .memory_link = link_new(far_line, (uint64_t)machine->memory_gigabytes_per_second * MEGA_PER_GIGA,
                                machine->clock_mhz),
    };
    for (unsigned i = 0; i < wgp_count * CUS_PER_WGP; i++) {
        hierarchy->cus[i].gl0 = cache_new(machine->gl0_bytes, near_line, true);
        hierarchy->cus[i].link = link_new(near_line, machine->gl0_bytes_per_cycle, 1);
    }
    for (unsigned i = 0; i < wgp_count; i++)
        hierarchy->scalar_caches[i] =
            cache_new(machine->scalar_cache_bytes, machine->scalar_cache_line_bytes, true);
    for (unsigned i = 0; i < machine_arrays(machine); i++)
        hierarchy->arrays[i] = (struct array_path){cache_new(machine->gl1_bytes, near_line, true),
                                                   link_new(near_line, machine->gl1_bytes_per_cycle, 1)};
}

void hierarchy_clear(struct hierarchy *hierarchy)
{
    for (unsigned i = 0; i < hierarchy->wgp_count * CUS_PER_WGP; i++)
        cache_clear(&hierarchy->cus[i].gl0);
    for (unsigned i = 0; i < hierarchy->wgp_count; i++)
        cache_clear(&hierarchy->scalar_caches[i]);
    for (unsigned i = 0; i < machine_arrays(hierarchy->machine); i++)
        cache_clear(&hierarchy->arrays[i].gl1);
    cache_clear(&hierarchy->gl2);
    cache_clear(&hierarchy->mall);
    g_free(hierarchy->cus);
    g_free(hierarchy->scalar_caches);
    g_free(hierarchy->arrays);
}

unsigned hierarchy_line_bytes(const struct hierarchy *hierarchy, const struct access_form *form)
{
    return form->scalar ? hierarchy->machine->scalar_cache_line_bytes : hierarchy->machine->gl0_line_bytes;
}

/* A line was given its place when its load issued. If it has lost that since, the data only passes through.
 */
static const uint8_t *fill(const struct cache *cache, struct cache_line *line, const uint8_t *source)
{
    if (!line)
        return source;
    if (!line->has_data)
        memcpy(line->data, source, cache->data_bytes);
    line->has_data = true;
    return line->data;
}

const uint8_t *hierarchy_load(struct hierarchy *hierarchy, const struct trip *trip, uint64_t address)
{
    const struct cache *first = hierarchy_first_cache(hierarchy, trip);
    uint64_t number = address >> first->line_shift, offset = address & (first->data_bytes - 1);
    struct cache_line *line = trip_may_hit_first(trip) ? cache_find(first, number) : NULL;
    if (line && line->has_data)
        return line->data + offset;

    const uint8_t *source = memory_at(hierarchy->memory, address - offset);
    if (!trip->form->scalar && trip_may_hit(trip, CACHE_GL1)) {
        const struct cache *gl1 = &hierarchy_array(hierarchy, trip->cu)->gl1;
        source = fill(gl1, cache_find(gl1, number), source);
    }
    return fill(first, line, source) + offset;
}

/* The part of an extent that lies in one of a cache's lines. */
static struct extent clip(struct extent extent, const struct cache *cache, uint64_t number)
{
    uint64_t start = number << cache->line_shift;
    return (struct extent){MAX(extent.start, start), MIN(extent.end, start + cache->data_bytes)};
}

bool hierarchy_is_stale(struct hierarchy *hierarchy, const struct trip *trip,
                        const struct access_footprint *footprint)
{
    const struct cache *cache = hierarchy_first_cache(hierarchy, trip);
    for (unsigned i = 0; i < footprint->count && trip_may_hit_first(trip); i++)
        FOR_EACH_BLOCK(number, footprint->extents[i], cache->line_shift) {
            const struct cache_line *line = cache_find(cache, number);
            struct extent piece = clip(footprint->extents[i], cache, number);
            if (line && line->has_data &&
                memcmp(line->data + piece.start % cache->data_bytes,
                       memory_at(hierarchy->memory, piece.start), piece.end - piece.start) != 0)
                return true;
        }
    return false;
}

static void update_copies(const struct cache *cache, struct memory *memory,
                          const struct access_footprint *footprint)
{
    for (unsigned i = 0; i < footprint->count && cache->count > 0; i++)
        FOR_EACH_BLOCK(number, footprint->extents[i], cache->line_shift) {
            struct cache_line *line = cache_find(cache, number);
            struct extent piece = clip(footprint->extents[i], cache, number);
            if (line && line->has_data)
                memory_read(memory, piece.start, line->data + piece.start % cache->data_bytes,
                            piece.end - piece.start);
        }
}

void hierarchy_wrote(struct hierarchy *hierarchy, unsigned cu, const struct access_footprint *footprint)
{
    update_copies(&hierarchy->cus[cu].gl0, hierarchy->memory, footprint);
    update_copies(&hierarchy_array(hierarchy, cu)->gl1, hierarchy->memory, footprint);
}

void hierarchy_invalidate(struct hierarchy *hierarchy, unsigned cu, enum scope scope)
{
    if (cache_is_maintained(CACHE_GL0, MEMORY_FINE, scope))
        cache_invalidate(&hierarchy->cus[cu].gl0);
    if (cache_is_maintained(CACHE_GL1, MEMORY_FINE, scope))
        cache_invalidate(&hierarchy_array(hierarchy, cu)->gl1);
}

void hierarchy_invalidate_scalar(struct hierarchy *hierarchy, unsigned cu)
{
    cache_invalidate(&hierarchy->scalar_caches[cu / CUS_PER_WGP]);
}

void hierarchy_warm(struct hierarchy *hierarchy, unsigned cu, enum cache_level level, uint64_t address)
{
    struct cache *const caches[CACHE_LEVEL_COUNT] = {
        [CACHE_SCALAR] = &hierarchy->scalar_caches[cu / CUS_PER_WGP],
        [CACHE_GL0] = &hierarchy->cus[cu].gl0,
        [CACHE_GL1] = &hierarchy_array(hierarchy, cu)->gl1,
        [CACHE_GL2] = &hierarchy->gl2,
    };
    struct cache *cache = caches[level];
    uint64_t number = address >> cache->line_shift;
    if (cache->capacity > 0 && !cache_find(cache, number))
        fill(cache, cache_add(cache, number, true),
             memory_at(hierarchy->memory, number << cache->line_shift));
}
