/* The data in the caches. routes.c has their timing. */
#include "sim/run/memory/caches/hierarchy.h"

#include <math.h>

static struct link link_new(double bytes_per_cycle)
{
    return (struct link){.time_per_byte = lround(LINK_TIME_UNITS / bytes_per_cycle)};
}

/* Which of the caches that have these sharers the CU uses. Within a shader engine each array has its own, and
 * consecutive WGPs are in different arrays. */
static unsigned cache_index(const struct machine *machine, enum cache_sharers sharers, unsigned cu)
{
    unsigned wgp = cu / machine_cus_per_wgp(machine);
    const unsigned indices[] = {[SHARED_BY_CU] = cu,
                                [SHARED_BY_WGP] = wgp,
                                [SHARED_BY_ENGINE] = wgp % machine_arrays(machine),
                                [SHARED_BY_DEVICE] = 0};
    return indices[sharers];
}

static void add_level(struct hierarchy *hierarchy, unsigned cu_count, enum cache_level level,
                      struct cache model)
{
    enum cache_sharers sharers = hierarchy->machine->system->caches[level].sharers;
    hierarchy->caches[level] = g_new(struct cache, cu_count);
    for (unsigned cu = 0; cu < cu_count; cu++) {
        unsigned index = cache_index(hierarchy->machine, sharers, cu);
        hierarchy->caches[level][index] = model;
        hierarchy->cus[cu].caches[level] = &hierarchy->caches[level][index];
        hierarchy->cache_counts[level] = MAX(hierarchy->cache_counts[level], index + 1);
    }
}

void hierarchy_init(struct hierarchy *hierarchy, const struct machine *machine, unsigned wgp_count,
                    struct memory *memory, const struct jitter *jitter)
{
    uint32_t near_line = machine->gl0_line_bytes, far_line = machine->gl2_line_bytes;
    unsigned cu_count = wgp_count * machine_cus_per_wgp(machine);
    *hierarchy = (struct hierarchy){
        .machine = machine,
        .jitter = jitter,
        .memory = memory,
        .cus = g_new0(struct cu_path, cu_count),
        .mall = {cache_new(machine->mall_bytes, far_line), memory->in_mall},
        .array_links = g_new(struct link, machine_arrays(machine)),
        .gl2_link = link_new(machine->gl2_bytes_per_cycle),
        .mall_link = link_new(machine->mall_bytes_per_cycle),
        .memory_link = link_new(resource_peak(machine, RESOURCE_MEMORY)),
        .latencies = {[TRACE_SCALAR_CACHE] = machine->scalar_cache_latency,
                      [TRACE_GL0] = machine->gl0_latency,
                      [TRACE_GL1] = machine->gl1_latency,
                      [TRACE_GL2] = machine->gl2_latency,
                      [TRACE_MALL] = machine->mall_latency,
                      [TRACE_MEMORY] = machine->memory_latency},
    };
    add_level(hierarchy, cu_count, CACHE_SCALAR,
              cache_new(machine->scalar_cache_bytes, machine->scalar_cache_line_bytes));
    add_level(hierarchy, cu_count, CACHE_GL0, cache_new(machine->gl0_bytes, near_line));
    add_level(hierarchy, cu_count, CACHE_GL1, cache_new(machine->gl1_bytes, near_line));
    add_level(hierarchy, cu_count, CACHE_GL2, cache_new(machine->gl2_bytes, far_line));
    for (unsigned cu = 0; cu < cu_count; cu++) {
        struct cu_path *path = &hierarchy->cus[cu];
        path->link = link_new(machine->gl0_bytes_per_cycle);
        path->array_link = &hierarchy->array_links[cache_index(machine, SHARED_BY_ENGINE, cu)];
        *path->array_link = link_new(machine->gl1_bytes_per_cycle);
    }
}

void hierarchy_clear(struct hierarchy *hierarchy)
{
    for (unsigned level = 0; level < CACHE_LEVEL_COUNT; level++) {
        for (unsigned i = 0; i < hierarchy->cache_counts[level]; i++)
            cache_clear(&hierarchy->caches[level][i]);
        g_free(hierarchy->caches[level]);
    }
    mall_clear(&hierarchy->mall);
    g_free(hierarchy->cus);
    g_free(hierarchy->array_links);
}

void hierarchy_leave(const struct hierarchy *hierarchy)
{
    struct memory *memory = hierarchy->memory;
    if (memory->is_fork)
        return;
    if (!memory->in_mall) {
        memory->in_mall = g_new(struct cache, 1);
        *memory->in_mall = cache_new(hierarchy->machine->mall_bytes, hierarchy->machine->gl2_line_bytes);
    }
    mall_leave(&hierarchy->mall, memory->in_mall);
}

unsigned hierarchy_line_bytes(const struct hierarchy *hierarchy, const struct access_form *form)
{
    return form->scalar ? hierarchy->machine->scalar_cache_line_bytes : hierarchy->machine->gl0_line_bytes;
}

/* A line was given its place when its load issued. If it has lost that since, the data only passes through.
 */
static const uint8_t *fill(struct cache *cache, struct cache_line *line, const uint8_t *source,
                           const uint8_t *lasting)
{
    if (line && !line->data)
        line->data = source == lasting ? source : cache_copy(cache, line, source);
    return line ? line->data : source;
}

static inline struct cache_line *find_line(const struct hierarchy *hierarchy, const struct trip *trip,
                                           const struct cache *first, uint64_t number)
{
    for (unsigned i = 0; i < trip->line_count; i++)
        if (cache_has_at(first, number, trip->lines[i]))
            return trip->lines[i];
    return trip_may_hit(hierarchy, trip, trip_first_level(trip)) ? cache_find(first, number) : NULL;
}

const uint8_t *hierarchy_load(struct hierarchy *hierarchy, const struct trip *trip, uint64_t address)
{
    struct cache *first = trip->line_count ? trip->gl0 : trip_cache(hierarchy, trip, trip_first_level(trip));
    uint64_t number = address >> first->line_shift, offset = address & (cache_line_bytes(first) - 1);
    struct cache_line *line = find_line(hierarchy, trip, first, number);
    if (line && line->data)
        return line->data + offset;

    const uint8_t *source = memory_to_read(hierarchy->memory, address - offset);
    const uint8_t *lasting = memory_has_lasting_view(hierarchy->memory, address) ? source : NULL;
    if (!trip->form->scalar && trip_may_hit(hierarchy, trip, CACHE_GL1)) {
        struct cache *gl1 = trip_cache(hierarchy, trip, CACHE_GL1);
        source = fill(gl1, cache_find(gl1, number), source, lasting);
    }
    return fill(first, line, source, lasting) + offset;
}

/* The part of an extent that lies in one of a cache's lines. */
static struct extent clip(struct extent extent, const struct cache *cache, uint64_t number)
{
    uint64_t start = number << cache->line_shift;
    return (struct extent){MAX(extent.start, start), MIN(extent.end, start + cache_line_bytes(cache))};
}

bool hierarchy_is_stale(struct hierarchy *hierarchy, const struct trip *trip,
                        const struct access_footprint *footprint)
{
    const struct cache *cache = trip_cache(hierarchy, trip, trip_first_level(trip));
    for (unsigned i = 0; i < footprint->count && trip_may_hit(hierarchy, trip, trip_first_level(trip)); i++)
        FOR_EACH_BLOCK(number, footprint->extents[i], cache->line_shift) {
            const struct cache_line *line = cache_find(cache, number);
            struct extent piece = clip(footprint->extents[i], cache, number);
            if (line && line->data &&
                memcmp(line->data + piece.start % cache_line_bytes(cache),
                       memory_to_read(hierarchy->memory, piece.start), piece.end - piece.start) != 0)
                return true;
        }
    return false;
}

static void update_copies(struct cache *cache, struct memory *memory,
                          const struct access_footprint *footprint)
{
    for (unsigned i = 0; i < footprint->count && cache->count > 0; i++)
        FOR_EACH_BLOCK(number, footprint->extents[i], cache->line_shift) {
            struct cache_line *line = cache_find(cache, number);
            struct extent piece = clip(footprint->extents[i], cache, number);
            if (line && line->data)
                memory_read(memory, piece.start,
                            cache_copy(cache, line, line->data) + piece.start % cache_line_bytes(cache),
                            piece.end - piece.start);
        }
}

void hierarchy_wrote(struct hierarchy *hierarchy, unsigned cu, const struct access_footprint *footprint)
{
    for (unsigned level = CACHE_GL0; level < CACHE_GL2; level++)
        update_copies(hierarchy->cus[cu].caches[level], hierarchy->memory, footprint);
}

void hierarchy_invalidate(struct hierarchy *hierarchy, unsigned cu, unsigned levels)
{
    FOR_EACH_BIT(level, levels & ~CACHE_BIT(CACHE_GL2))
        cache_invalidate(hierarchy->cus[cu].caches[level]);
}

void hierarchy_warm(struct hierarchy *hierarchy, unsigned cu, enum cache_level level, uint64_t address)
{
    struct cache *cache = hierarchy->cus[cu].caches[level];
    uint64_t number = address >> cache->line_shift;
    if (cache->capacity > 0 && !cache_find(cache, number))
        fill(cache, cache_add(cache, number, true),
             memory_to_read(hierarchy->memory, number << cache->line_shift), NULL);
}
