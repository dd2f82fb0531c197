/* How long an access takes, and when it is performed. */
#include "sim/run/memory/hierarchy.h"

/* What each encoded th: of a load or store says about keeping the line: up to GL2, and in the MALL. */
static const struct retention {
    bool near, far;
} retentions[] = {
    {true, true},   /* RT */
    {false, false}, /* NT */
    {true, true},   /* HT */
    {false, false}, /* LU, BYPASS */
    {false, true},  /* NT_RT */
    {true, false},  /* RT_NT */
    {false, true},  /* NT_HT */
    {false, true},  /* NT_WB */
};

enum { ATOMIC_HINT_NONTEMPORAL = 2 };

/* One line's way outward. */
struct journey {
    struct hierarchy *hierarchy;
    const struct trip *trip;
    struct retention retention;
    uint64_t address;
    uint64_t backlog; /* The longest queue on the way. */
    enum trace_level level;
};

static struct retention retention_of(const struct access_form *form)
{
    if (form->kind == ACCESS_ATOMIC)
        return retentions[(form->hint & ATOMIC_HINT_NONTEMPORAL) != 0];
    return retentions[form->hint % G_N_ELEMENTS(retentions)];
}

static uint32_t latency_at(const struct machine *machine, enum trace_level level)
{
    const uint32_t latencies[TRACE_LEVEL_COUNT] = {
        [TRACE_SCALAR_CACHE] = machine->scalar_cache_latency,
        [TRACE_GL0] = machine->gl0_latency,
        [TRACE_GL1] = machine->gl1_latency,
        [TRACE_GL2] = machine->gl2_latency,
        [TRACE_MALL] = machine->mall_latency,
        [TRACE_MEMORY] = machine->memory_latency,
    };
    return latencies[level];
}

static void cross(struct journey *journey, struct link *link)
{
    uint64_t now = journey->trip->now * LINK_TIME_UNITS, start = MAX(now, link->free_from);
    link->free_from = start + link->time_per_line;
    journey->backlog = MAX(journey->backlog, (start - now) / LINK_TIME_UNITS);
}

static uint64_t serve_at(struct journey *journey, enum trace_level level)
{
    journey->level = level;
    return journey->trip->issue + journey->backlog + latency_at(journey->hierarchy->machine, level);
}

/* When the data is back, from this cache if it has the line and otherwise from `beyond`. */
static uint64_t look_in(struct journey *journey, struct cache *cache, enum trace_level level,
                        uint64_t (*beyond)(struct journey *journey))
{
    if (cache->capacity == 0)
        return beyond(journey);
    bool retained = level == TRACE_MALL ? journey->retention.far : journey->retention.near;
    uint64_t number = journey->address >> cache->line_shift;
    const struct cache_line *line = cache_use(cache, number, retained);
    if (line) {
        journey->hierarchy->uses[level].hits++;
        uint64_t served = serve_at(journey, level);
        return MAX(served, line->ready);
    }
    journey->hierarchy->uses[level].misses++;
    uint64_t ready = beyond(journey);
    /* A store brings its own data. */
    cache_add(cache, number, retained)->ready = journey->trip->form->kind == ACCESS_STORE ? 0 : ready;
    return ready;
}

static uint64_t from_memory(struct journey *journey)
{
    cross(journey, &journey->hierarchy->memory_link);
    return serve_at(journey, TRACE_MEMORY);
}

static uint64_t from_mall(struct journey *journey)
{
    cross(journey, &journey->hierarchy->mall_link);
    return look_in(journey, &journey->hierarchy->mall, TRACE_MALL, from_memory);
}

static uint64_t from_gl2(struct journey *journey)
{
    struct hierarchy *hierarchy = journey->hierarchy;
    const struct trip *trip = journey->trip;
    cross(journey, &hierarchy->gl2_link);
    bool is_far = !trip_ends_by(hierarchy, trip, CACHE_GL2);
    uint64_t done = is_far ? from_mall(journey)
                           : look_in(journey, trip_cache(hierarchy, trip, CACHE_GL2), TRACE_GL2, from_mall);
    if (trip->form->kind == ACCESS_STORE) {
        /* It is acknowledged where its scope ends. Only the bandwidth of its write-back is spent beyond. */
        uint64_t acknowledged = serve_at(journey, is_far ? TRACE_MALL : TRACE_GL2);
        done = acknowledged + hierarchy->machine->store_latency -
               MIN(acknowledged, hierarchy->machine->gl2_latency);
    }
    return MAX(done, trip->issue) + jitter_delay(hierarchy->jitter, hierarchy->machine->gl2_latency);
}

static uint64_t from_gl1(struct journey *journey)
{
    struct cu_path *path = &journey->hierarchy->cus[journey->trip->cu];
    cross(journey, path->array_link);
    if (journey->trip->form->scalar || !trip_may_hit(journey->hierarchy, journey->trip, CACHE_GL1))
        return from_gl2(journey);
    return look_in(journey, path->caches[CACHE_GL1], TRACE_GL1, from_gl2);
}

static enum trace_level first_level(const struct trip *trip)
{
    return trip->form->scalar ? TRACE_SCALAR_CACHE : TRACE_GL0;
}

static uint64_t from_first_cache(struct journey *journey)
{
    const struct trip *trip = journey->trip;
    if (!trip->form->scalar)
        cross(journey, &journey->hierarchy->cus[trip->cu].link);
    if (!trip_may_hit(journey->hierarchy, trip, trip_first_level(trip)))
        return from_gl1(journey);
    return look_in(journey, trip_cache(journey->hierarchy, trip, trip_first_level(trip)), first_level(trip),
                   from_gl1);
}

/* No access is wider than the narrowest line, so a lane reaches into two lines at most. */
struct lines {
    unsigned count;
    uint64_t numbers[2 * MAX_EXTENTS];
};

static void coalesce(const struct access_footprint *footprint, unsigned shift, struct lines *lines)
{
    uint64_t highest = 0;
    lines->count = 0;
    for (unsigned i = 0; i < footprint->count; i++)
        FOR_EACH_BLOCK(number, footprint->extents[i], shift) {
            unsigned unmatched = number > highest ? 0 : lines->count;
            while (unmatched > 0 && lines->numbers[unmatched - 1] != number)
                unmatched--;
            if (unmatched == 0)
                lines->numbers[lines->count++] = number;
            highest = MAX(highest, number);
        }
}

/* Gives a request its place behind the CU's earlier ones for the same lines, and returns its cycle. */
static uint64_t join_channels(struct hierarchy *hierarchy, const struct trip *trip, const struct lines *lines,
                              uint64_t earliest)
{
    struct cu_path *path = &hierarchy->cus[trip->cu];
    uint64_t perform = earliest;
    for (unsigned i = 0; i < lines->count; i++)
        perform = MAX(perform, path->channels[number_hash(lines->numbers[i]) % CHANNEL_COUNT] + 1);

    bool writes = trip->form->kind != ACCESS_LOAD;
    for (unsigned i = 0; i < lines->count; i++) {
        path->channels[number_hash(lines->numbers[i]) % CHANNEL_COUNT] = perform;
        struct cache_line *line = writes || trip_may_hit(hierarchy, trip, trip_first_level(trip))
                                      ? cache_find(path->caches[CACHE_GL0], lines->numbers[i])
                                      : NULL;
        if (line)
            line->settled = perform;
    }
    if (writes)
        path->last_write = MAX(path->last_write, perform);
    return perform;
}

/* GL0 answers by itself only if it has every line, and no earlier request for one is still on its way. */
static bool answers_at_once(const struct hierarchy *hierarchy, const struct trip *trip,
                            const struct lines *lines)
{
    for (unsigned i = 0; i < lines->count; i++) {
        const struct cache_line *line = cache_find(trip_cache(hierarchy, trip, CACHE_GL0), lines->numbers[i]);
        if (!line || !line->has_data || line->settled >= trip->now)
            return false;
    }
    return true;
}

struct route hierarchy_route(struct hierarchy *hierarchy, const struct trip *trip,
                             const struct access_footprint *footprint)
{
    unsigned shift = trip_cache(hierarchy, trip, trip_first_level(trip))->line_shift;
    struct lines lines;
    coalesce(footprint, shift, &lines);

    struct route route = {.perform = trip->issue, .done = trip->issue, .level = first_level(trip)};
    for (unsigned i = 0; i < lines.count; i++) {
        struct journey journey = {hierarchy, trip, retention_of(trip->form), lines.numbers[i] << shift};
        uint64_t done = from_first_cache(&journey);
        if (done > route.done)
            route = (struct route){trip->issue, done, journey.level};
    }
    if (trip->form->scalar ||
        (trip_may_hit(hierarchy, trip, trip_first_level(trip)) && answers_at_once(hierarchy, trip, &lines)))
        return route;

    uint32_t way_out = latency_at(hierarchy->machine, MIN(route.level, TRACE_GL2)) / 2 + 1;
    uint32_t delay = jitter_delay(hierarchy->jitter, 2 * way_out);
    route.perform = join_channels(hierarchy, trip, &lines, trip->issue + way_out + delay);
    route.done = MAX(route.done + delay, route.perform + 1);
    return route;
}

static enum trace_outcome outcome_at(const struct hierarchy *hierarchy, const struct trip *trip,
                                     enum trace_level level)
{
    bool may_hit = true;
    if (level == first_level(trip))
        may_hit = trip_may_hit(hierarchy, trip, trip_first_level(trip));
    else if (level == TRACE_GL1)
        may_hit = hierarchy->machine->gl1_bytes > 0 && !trip->form->scalar &&
                  trip_may_hit(hierarchy, trip, CACHE_GL1);
    else if (level == TRACE_GL2)
        may_hit = trip_ends_by(hierarchy, trip, CACHE_GL2);
    return may_hit ? TRACE_MISS : TRACE_PASS;
}

void hierarchy_trace(const struct hierarchy *hierarchy, const struct trip *trip, const struct route *route,
                     bool is_stale, struct trace_operation *operation)
{
    uint64_t start = trip->issue;
    for (enum trace_level level = first_level(trip); level < route->level;
         level = MAX(level + 1, TRACE_GL1)) {
        trace_operation_stage(operation, level, outcome_at(hierarchy, trip, level), start);
        start = CLAMP(trip->issue + latency_at(hierarchy->machine, level), start, route->done);
    }
    trace_operation_stage(operation, route->level, is_stale ? TRACE_STALE_HIT : TRACE_HIT, start);
}
