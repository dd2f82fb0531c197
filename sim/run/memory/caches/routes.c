/* How long an access takes, and when it is performed. */
#include "base/vectorised.h"
#include "sim/run/memory/caches/hierarchy.h"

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
    struct cache *first;     /* NULL if it cannot answer. */
    struct cache_line *line; /* In the nearest cache that it has been through. */
    uint64_t address;
    uint32_t hit_bytes; /* What it takes of GL0's bandwidth if it goes no further. */
    unsigned turns;     /* Of an atomic: the most lanes on one word of the line. */
    struct queueing backlog;
    uint64_t longest_stand;
    enum trace_level level;
    bool stays_in_mall;
};

static struct retention retention_of(const struct access_form *form)
{
    if (form->kind == ACCESS_ATOMIC)
        return retentions[(form->hint & ATOMIC_HINT_NONTEMPORAL) != 0];
    return retentions[form->hint % G_N_ELEMENTS(retentions)];
}

/* A queue gets shorter while the line stands in those before it. */
static inline void queue_for(struct journey *journey, enum resource resource, uint64_t cycles)
{
    if (cycles <= journey->backlog.cycles)
        return;
    if (cycles - journey->backlog.cycles > journey->longest_stand) {
        journey->longest_stand = cycles - journey->backlog.cycles;
        journey->backlog.resource = resource;
    }
    journey->backlog.cycles = MIN(cycles, UINT32_MAX);
}

static inline void cross(struct journey *journey, struct link *link, enum resource resource, uint32_t bytes)
{
    uint64_t now = journey->trip->now * LINK_TIME_UNITS, start = MAX(now, link->free_from);
    link->free_from = start + bytes * link->time_per_byte;
    journey->trip->tally->demand[resource] += bytes;
    queue_for(journey, resource, (start - now) / LINK_TIME_UNITS);
}

static unsigned channel_of(uint64_t line_number)
{
    return number_hash(line_number) % CHANNEL_COUNT;
}

static void take_turns(struct journey *journey)
{
    const struct trip *trip = journey->trip;
    const struct machine *machine = journey->hierarchy->machine;
    struct atomic_unit *unit =
        &journey->hierarchy->atomic_units[channel_of(journey->address / machine->gl0_line_bytes)];
    unsigned cycles = journey->turns * machine->atomic_interval;
    unit->free_from = MAX(unit->free_from, trip->now) + cycles;
    unit->busy_cycles += cycles;
    trip->tally->demand[RESOURCE_ATOMICS] += cycles;
    trip->tally->turns += journey->turns;
    queue_for(journey, RESOURCE_ATOMICS, unit->free_from - machine->atomic_interval - trip->now);
}

static uint64_t serve_at(struct journey *journey, enum trace_level level)
{
    journey->level = level;
    return journey->trip->issue + journey->backlog.cycles + journey->hierarchy->latencies[level];
}

/* The line may itself be on its way still, and then the access waits in the queue that it is in. */
static uint64_t serve_from(struct journey *journey, const struct cache_line *line, enum trace_level level)
{
    uint64_t served = serve_at(journey, level);
    if (line->ready <= served)
        return served;
    queue_for(journey, line->queue, MIN(line->queued, line->ready - served));
    return line->ready;
}

/* When the data is back, from this cache if it has the line and otherwise from `beyond`. The first write to a
 * line spends the bandwidth of its write-back. */
static ALWAYS_INLINE uint64_t look_in(struct journey *journey, struct cache *cache, enum trace_level level,
                                      uint64_t (*beyond)(struct journey *journey))
{
    if (cache->capacity == 0)
        return beyond(journey);
    bool retained = level == TRACE_MALL ? journey->stays_in_mall : journey->retention.near;
    enum access_kind kind = journey->trip->form->kind;
    uint64_t number = journey->address >> cache->line_shift;
    struct cache_line *line = cache_use(cache, number, retained);
    if (line) {
        journey->hierarchy->uses[level].hits++;
        if (kind != ACCESS_LOAD && !line->is_dirty && !journey->trip->is_scratch) {
            line->is_dirty = true;
            beyond(journey);
        }
        journey->line = line;
        return serve_from(journey, line, level);
    }
    journey->hierarchy->uses[level].misses++;
    uint64_t ready = kind == ACCESS_STORE && journey->trip->is_scratch ? 0 : beyond(journey);
    journey->line = line = cache_add(cache, number, retained);
    line->is_dirty = kind == ACCESS_STORE;
    line->ready = kind == ACCESS_STORE ? 0 : ready; /* A store brings its own data. */
    line->queued = journey->backlog.cycles;
    line->queue = journey->backlog.resource;
    return ready;
}

static uint64_t from_memory(struct journey *journey)
{
    cross(journey, &journey->hierarchy->memory_link, RESOURCE_MEMORY,
          journey->hierarchy->machine->gl2_line_bytes);
    return serve_at(journey, TRACE_MEMORY);
}

static uint64_t from_mall(struct journey *journey)
{
    cross(journey, &journey->hierarchy->mall_link, RESOURCE_MALL,
          journey->hierarchy->machine->gl2_line_bytes);
    struct mall *mall = &journey->hierarchy->mall;
    journey->stays_in_mall =
        mall_prepare(mall, journey->address >> mall->lines.line_shift, journey->retention.far);
    return look_in(journey, &mall->lines, TRACE_MALL, from_memory);
}

static uint64_t from_gl2(struct journey *journey)
{
    struct hierarchy *hierarchy = journey->hierarchy;
    const struct trip *trip = journey->trip;
    cross(journey, &hierarchy->gl2_link, RESOURCE_GL2, hierarchy->machine->gl0_line_bytes);
    if (journey->turns)
        take_turns(journey);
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
    uint32_t line_bytes = journey->hierarchy->machine->gl0_line_bytes;
    if (!journey->trip->form->scalar)
        cross(journey, &path->link, RESOURCE_GL0, line_bytes - journey->hit_bytes);
    cross(journey, path->array_link, RESOURCE_GL1, line_bytes);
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
        cross(journey, &journey->hierarchy->cus[trip->cu].link, RESOURCE_GL0, journey->hit_bytes);
    return journey->first ? look_in(journey, journey->first, first_level(trip), from_gl1) : from_gl1(journey);
}

/* No access is wider than the narrowest line, so a lane reaches into two lines at most. */
struct lines {
    unsigned count;
    uint64_t bytes; /* That the lanes want of them. */
    uint64_t numbers[2 * MAX_EXTENTS];
    uint8_t channels[2 * MAX_EXTENTS];
    struct cache_line *seen[2 * MAX_EXTENTS]; /* On each one's journey. */
};

static void coalesce(const struct access_footprint *footprint, unsigned shift, struct lines *lines)
{
    uint64_t highest = 0;
    lines->count = lines->bytes = 0;
    for (unsigned i = 0; i < footprint->count; i++) {
        lines->bytes += footprint->extents[i].end - footprint->extents[i].start;
        FOR_EACH_BLOCK(number, footprint->extents[i], shift) {
            unsigned unmatched = number > highest ? 0 : lines->count;
            while (unmatched > 0 && lines->numbers[unmatched - 1] != number)
                unmatched--;
            if (unmatched == 0) {
                lines->channels[lines->count] = channel_of(number);
                lines->numbers[lines->count++] = number;
            }
            highest = MAX(highest, number);
        }
    }
}

/* Gives each channel the most lanes of the atomic that share one of its words. */
static void count_turns(const struct access *access, unsigned shift, uint8_t turns[CHANNEL_COUNT])
{
    enum { SLOTS = 2 * MAX_LANES };
    uint8_t sharers[SLOTS] = {0};
    uint64_t words[SLOTS];
    FOR_EACH_LANE(lane, access->parts[0].lanes[SPACE_GLOBAL]) {
        uint64_t address = access->parts[0].address[lane];
        unsigned slot = number_hash(address) % SLOTS;
        while (sharers[slot] && words[slot] != address)
            slot = (slot + 1) % SLOTS;
        words[slot] = address;
        sharers[slot]++;
        turns[channel_of(address >> shift)] = MAX(turns[channel_of(address >> shift)], sharers[slot]);
    }
}

/* Gives a request its place behind the CU's earlier ones for the same lines, and sets when it is performed.
 */
static void join_channels(struct cu_path *path, struct trip *trip, bool may_hit, const struct lines *lines,
                          struct route *route)
{
    for (unsigned i = 0; i < lines->count; i++)
        route->perform = MAX(route->perform, path->channels[lines->channels[i]] + 1);
    bool writes = trip->form->kind != ACCESS_LOAD;
    trip->gl0 = path->caches[CACHE_GL0];
    for (unsigned i = 0; i < lines->count; i++) {
        path->channels[lines->channels[i]] = route->perform;
        struct cache_line *line =
            writes || may_hit ? cache_find_again(trip->gl0, lines->numbers[i], lines->seen[i]) : NULL;
        if (line)
            line->settled = route->perform;
        if (line && trip->line_count < LINES_REMEMBERED)
            trip->lines[trip->line_count++] = line;
    }
    if (writes)
        path->last_write = MAX(path->last_write, route->perform);
}

/* GL0 answers by itself only if it has every line, and no earlier request for one is still on its way. */
static bool answers_at_once(const struct cache *gl0, const struct trip *trip, const struct lines *lines)
{
    for (unsigned i = 0; i < lines->count; i++) {
        const struct cache_line *line = cache_find_again(gl0, lines->numbers[i], lines->seen[i]);
        if (!line || !line->data || line->settled >= trip->now)
            return false;
    }
    return true;
}

/* Loads that have waited for the same data get it one after another. */
static void hand_out(struct cache *cache, struct route *route, unsigned cycles)
{
    if (route->done >= cache->burst_start && route->done < cache->burst_end)
        route->done = cache->burst_end;
    else
        cache->burst_start = route->done;
    cache->burst_end = route->done + cycles;
}

/* The host would otherwise wait for each cache's table in turn. */
static ALWAYS_INLINE void prefetch_lines(const struct hierarchy *hierarchy, const struct cu_path *path,
                                         const struct lines *lines)
{
    const struct cache *gl0 = path->caches[CACHE_GL0], *gl2 = path->caches[CACHE_GL2],
                       *mall = &hierarchy->mall.lines;
    if (gl0->count == 0 || gl2->count == 0 || mall->count == 0)
        return;
    for (unsigned i = 0; i < lines->count; i++) {
        uint64_t far = lines->numbers[i] << gl0->line_shift >> gl2->line_shift;
        __builtin_prefetch(&path->channels[lines->channels[i]]);
        __builtin_prefetch(cache_first_bucket(gl0, lines->numbers[i]));
        __builtin_prefetch(cache_first_bucket(gl2, far));
        __builtin_prefetch(cache_first_bucket(mall, far));
    }
}

/* What each line of a vector access takes of GL0's bandwidth if it goes no further. */
static uint32_t tally_lines(const struct machine *machine, const struct trip *trip, const struct lines *lines,
                            unsigned shift)
{
    trip->tally->lines += lines->count;
    trip->tally->fewest_lines += MIN(((lines->bytes - 1) >> shift) + 1, lines->count);
    uint32_t each = (uint32_t)lines->bytes / lines->count,
             least = machine->gl0_line_bytes / machine->gl0_lines_per_cycle;
    return CLAMP(each, least, machine->gl0_line_bytes);
}

void hierarchy_route(struct hierarchy *hierarchy, struct trip *trip, const struct access_footprint *footprint,
                     struct route *route)
{
    const struct machine *machine = hierarchy->machine;
    const struct access_form *form = trip->form;
    struct cu_path *path = &hierarchy->cus[trip->cu];
    struct cache *first = path->caches[trip_first_level(trip)];
    unsigned shift = first->line_shift;
    struct lines lines;
    coalesce(footprint, shift, &lines);
    if (!form->scalar)
        prefetch_lines(hierarchy, path, &lines);
    uint8_t turns[CHANNEL_COUNT];
    if (form->kind == ACCESS_ATOMIC)
        count_turns(trip->access, shift, memset(turns, 0, sizeof turns));

    struct cache *answering = trip_may_hit(hierarchy, trip, trip_first_level(trip)) ? first : NULL;
    uint32_t hit_bytes = form->scalar ? 0 : tally_lines(machine, trip, &lines, shift);
    *route = (struct route){.perform = trip->issue, .done = trip->issue, .level = first_level(trip)};
    struct journey journey = {hierarchy, trip, retention_of(form), answering, .hit_bytes = hit_bytes};
    for (unsigned i = 0; i < lines.count; i++) {
        journey.address = lines.numbers[i] << shift;
        journey.turns = form->kind == ACCESS_ATOMIC ? MAX(turns[lines.channels[i]], 1) : 0;
        journey.backlog = (struct queueing){0};
        journey.longest_stand = 0;
        uint64_t done = from_first_cache(&journey);
        lines.seen[i] = journey.line;
        if (done > route->done) {
            route->done = done;
            route->level = journey.level;
            route->queueing.cycles = journey.backlog.cycles;
            route->queueing.resource = journey.backlog.resource;
        }
    }
    if (form->kind == ACCESS_LOAD &&
        route->done > trip->issue + machine->gl2_latency / 2 + route->queueing.cycles)
        hand_out(first, route, MAX(1, hit_bytes * lines.count / machine->gl0_bytes_per_cycle));
    if (form->scalar || (answering && answers_at_once(first, trip, &lines)))
        return;

    uint32_t way_out = hierarchy->latencies[MIN(route->level, TRACE_GL2)] / 2 + 1;
    uint32_t delay = jitter_delay(hierarchy->jitter, 2 * way_out);
    route->perform += way_out + delay;
    join_channels(path, trip, answering, &lines, route);
    route->done = MAX(route->done + delay, route->perform + 1);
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
        start = CLAMP(trip->issue + hierarchy->latencies[level], start, route->done);
    }
    trace_operation_stage(operation, route->level, is_stale ? TRACE_STALE_HIT : TRACE_HIT, start);
}
