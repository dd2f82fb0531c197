/* The caches between a CU and memory.
 *
 * An access is routed when it issues, which fixes all of its times, and is performed later, which moves its
 * data. The scalar caches, GL0 and GL1 keep copies that go stale. GL2 and the MALL keep only tags, since
 * every wave sees the same there: the bytes are in `memory`. */
#pragma once

#include "sim/run/figures.h"
#include "sim/run/memory/caches/cache.h"
#include "sim/run/memory/caches/jitter.h"
#include "sim/run/memory/caches/mall.h"
#include "sim/run/memory/footprint.h"
#include "sim/run/memory/memory.h"
#include "sim/run/resources.h"
#include "traces/timeline/trace.h"

enum { LINK_TIME_UNITS = 1 << 16 };

/* Carries so many bytes a cycle. A cycle is LINK_TIME_UNITS of its time. */
struct link {
    uint64_t time_per_byte, free_from;
};

/* One for each channel of GL2. It serves one line at a time, and one lane at a time on each word. */
struct atomic_unit {
    uint64_t free_from, busy_cycles;
};

struct cu_path {
    struct cache *caches[CACHE_LEVEL_COUNT]; /* Those that it uses. */
    struct link link, *array_link;
    /* When each channel's last request is performed. A line has one channel, so its requests stay in order.
     */
    uint64_t channels[CHANNEL_COUNT];
    uint64_t last_write;
};

struct hierarchy {
    const struct machine *machine;
    const struct jitter *jitter;
    struct memory *memory;
    struct cu_path *cus;
    struct cache *caches[CACHE_LEVEL_COUNT]; /* Each level has one for each set of CUs that share it. */
    unsigned cache_counts[CACHE_LEVEL_COUNT];
    struct mall mall;
    struct link *array_links;
    struct link gl2_link, mall_link, memory_link;
    struct atomic_unit atomic_units[CHANNEL_COUNT];
    struct cache_use uses[TRACE_LEVEL_COUNT];
    uint32_t latencies[TRACE_LEVEL_COUNT];
};

enum { LINES_REMEMBERED = 3 };

/* An access from a CU, numbered over the whole GPU. */
struct trip {
    unsigned cu;
    const struct access_form *form;
    enum memory_kind kind;
    uint64_t issue;
    uint64_t now; /* Every event before this has happened. The issue may be a little later. */
    /* Where routing has left its first lines in GL0, which spares a search unless they have gone since. */
    struct cache *gl0;
    uint32_t line_count;
    struct cache_line *lines[LINES_REMEMBERED];

    /* Only for routing. */
    const struct access *access;
    struct access_tally *tally;
    bool is_scratch; /* Later waves use the same lines again, so they are taken never to be written back. */
};

struct route {
    uint64_t perform; /* Its issue, if a cache of the CU answers at once. */
    uint64_t done;
    enum trace_level level; /* Where its slowest line is served. */
    struct queueing queueing;
};

void hierarchy_init(struct hierarchy *hierarchy, const struct machine *machine, unsigned wgp_count,
                    struct memory *memory, const struct jitter *jitter);
void hierarchy_clear(struct hierarchy *hierarchy);
/* The launch is over: its memory notes what the MALL holds for the next, unless it is a fork. */
void hierarchy_leave(const struct hierarchy *hierarchy);

void hierarchy_route(struct hierarchy *hierarchy, struct trip *trip, const struct access_footprint *footprint,
                     struct route *route);
/* Adds the levels that a route passes. */
void hierarchy_trace(const struct hierarchy *hierarchy, const struct trip *trip, const struct route *route,
                     bool is_stale, struct trace_operation *operation);

/* What a load performed now finds, from `address` to the end of a line of hierarchy_line_bytes. It fills the
 * caches on its way. */
const uint8_t *hierarchy_load(struct hierarchy *hierarchy, const struct trip *trip, uint64_t address);
unsigned hierarchy_line_bytes(const struct hierarchy *hierarchy, const struct access_form *form);
/* Whether the first cache would answer any of the footprint with other than memory's bytes. */
bool hierarchy_is_stale(struct hierarchy *hierarchy, const struct trip *trip,
                        const struct access_footprint *footprint);
/* A CU has written these bytes of memory: the copies on its own path follow. */
void hierarchy_wrote(struct hierarchy *hierarchy, unsigned cu, const struct access_footprint *footprint);

/* `levels` has a CACHE_BIT for each. */
void hierarchy_invalidate(struct hierarchy *hierarchy, unsigned cu, unsigned levels);
/* Puts the address's line in the cache of that level that the CU uses, as an earlier access might have. */
void hierarchy_warm(struct hierarchy *hierarchy, unsigned cu, enum cache_level level, uint64_t address);

static inline enum cache_level trip_first_level(const struct trip *trip)
{
    return trip->form->scalar ? CACHE_SCALAR : CACHE_GL0;
}

static inline struct cache *trip_cache(const struct hierarchy *hierarchy, const struct trip *trip,
                                       enum cache_level level)
{
    return hierarchy->cus[trip->cu].caches[level];
}

static inline bool trip_ends_by(const struct hierarchy *hierarchy, const struct trip *trip,
                                enum cache_level level)
{
    return cache_answers(hierarchy->machine->system, level, trip->kind, trip->form->scope) &&
           !(level == CACHE_GL0 && trip->form->is_multicast);
}

/* Writes always go through to GL2. */
static inline bool trip_may_hit(const struct hierarchy *hierarchy, const struct trip *trip,
                                enum cache_level level)
{
    return trip->form->kind == ACCESS_LOAD && trip_ends_by(hierarchy, trip, level);
}
