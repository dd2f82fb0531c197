/* The timed machine.
 *
 * Time advances from event to event. An event lets one wave run (issue.c), or performs one request that has
 * reached GL2 (requests/). A wave runs until it must wait, and may get a little ahead of `now`. Whatever the
 * times, the order in which the simulator does things is an execution of the abstract machine that `litmus`
 * explores. The machine judges nothing, and records only tallies: see observer.h. */
#pragma once

#include "sim/run/machine/counters.h"
#include "sim/run/machine/events.h"
#include "sim/run/machine/holds.h"
#include "sim/run/machine/observer.h"
#include "sim/run/machine/requests/request.h"
#include "sim/run/memory/caches/hierarchy.h"
#include "sim/run/memory/caches/host.h"
#include "sim/run/memory/flat_store.h"

enum { MAX_SCRATCH_PER_LANE = 256 * KIB, MAX_SCRATCH_BYTES = GIB };

enum wave_state { WAVE_RUNNING, WAVE_ASLEEP, WAVE_AT_BARRIER, WAVE_ENDING, WAVE_ENDED };

enum { LOADS_REMEMBERED = 4, REGION_HINTS = 32 };

struct recent_load {
    uint32_t statement;
    enum space space;
    uint64_t address; /* The first. */
};

/* A wave's latest place in the queue for LDS. */
struct lds_place {
    uint64_t booked, end; /* The machine's `now` at the time, and when its turn is over. */
    uint64_t delay;       /* That other waves caused. */
};

/* What every turn needs comes first, in few of the host's cache lines. */
struct gpu_wave {
    struct gpu_event event;
    enum wave_state state;
    uint32_t statement, end; /* It also ends on reaching `end`. */
    uint64_t cycle;          /* When it can go on. */
    bool is_held;            /* Its stalls before `statement` have been counted. */
    bool is_host;            /* A CPU thread, which performs each access at once, on memory. */
    bool has_stages;         /* An observer wants to hear which caches its operations pass. */
    uint8_t simd, cu_in_wgp;
    uint8_t computed; /* So many statements from this one on are only to be timed; see passages.h. */
    uint16_t cu;      /* Counted over the GPU. */
    uint32_t number;
    unsigned requests;      /* Not yet performed. */
    uint32_t tick;          /* Numbers its counted operations and its signals, from 1. */
    uint32_t outside_steps; /* Accesses, signals and messages that it has issued. */
    uint32_t loads;         /* From LDS or global memory. */
    struct code *code;
    struct workgroup *group;
    struct simd *alus;
    const void *busiest_note; /* What an observer touches in most turns, for the host to fetch ahead. */
    /* A simple instruction is announced as `issuing` only if it names one. To heed SCC, heed them all. */
    struct register_digest heeded;
    struct register_watch watch; /* For the one observer that has `using_watched`. */
    void *notes[MAX_OBSERVERS];

    struct recent_load recent_loads[LOADS_REMEMBERED];
    uint32_t signals, barrier_waits;
    uint32_t joined;      /* Its named barrier, or 0. */
    uint32_t openings[2]; /* Of that and of its cluster's, since it last waited for each. */
    struct lds_place lds_place;
    struct flat_store scratch;
    struct unknown_words unknown_scratch;
    uint64_t last_lds; /* When its latest LDS operation is performed, if that was put off. */

    /* These keep their storage for the next wave that takes this one's place. */
    struct counter_queue counters[TIMED_COUNTERS];
    struct pipeline pipeline;
    struct wave registers;
};

/* A wave's Nth wait passes once every wave that has not ended has signalled N times. */
struct workgroup_barrier {
    uint32_t completed, arrived;
    uint64_t last_signal, opens;
};

/* Each workgroup of a cluster has a copy of the cluster's barrier, after its named ones. */
enum { CLUSTER_BARRIER = NAMED_BARRIERS + 1 };

struct named_barrier {
    uint32_t members, signals;
    uint32_t signallers; /* A bit for each wave, or workgroup, that has signalled in this phase. */
    uint64_t last_signal, opens;
};

struct workgroup {
    GList link;
    uint32_t number;
    struct wgp *wgp;
    unsigned wave_count, live;
    struct workgroup_barrier barrier;
    struct named_barrier *named; /* By number, from 1. NULL until one is used. */
    struct workgroup *peer;      /* A ring of those of its cluster that have not ended. */
    unsigned member;             /* Its number in the cluster. */
    struct flat_store lds;
    struct unknown_words unknown_lds;
    void *notes[MAX_OBSERVERS];
    struct gpu_wave waves[];
};

struct wgp {
    struct simd simds[SIMDS_PER_WGP];
    struct port lds[MAX_CUS_PER_WGP]; /* Each CU has half of the banks. */
};

/* When an instruction is done: its LDS half, and the rest. */
struct completion {
    uint64_t lds, other;
    struct trace_operation *stages; /* NULL unless the wave `has_stages`. */
    struct queueing lds_queueing, other_queueing;
};

struct gpu {
    const struct machine *machine;
    struct jitter jitter;
    struct holds holds;
    struct event_queue events;
    uint64_t now, last_done;
    bool is_stopped;
    bool takes_long_way;   /* No shortcut for speed is taken. */
    bool heeds_everything; /* No observer may narrow a wave's `heeded`. */
    bool is_untimed;       /* Nothing takes time and there are no caches. `now` only says whose turn it is. */

    bool has_polled; /* A wave has come to a statement that `may_spin`. */
    struct wgp *wgps;
    unsigned wgp_count;
    GQueue workgroups; /* Those that are resident. */
    GQueue spare_workgroups;
    unsigned live_waves;
    uint32_t waves_ended;
    struct hierarchy hierarchy;
    struct host *host;                 /* May be NULL. */
    uint32_t lds_limit, scratch_limit; /* The bytes of a workgroup, and of a lane. */
    uint64_t scratch_bytes;
    unsigned cluster_size; /* In workgroups; 0 if the launch does not say. */
    /* By an address: the index of the region that last held one like it. */
    uint32_t region_hints[REGION_HINTS];

    struct request_pool requests;
    struct request_queue *request_queues; /* By CU. */

    uint64_t instructions;
    uint64_t changes; /* Accesses that changed LDS or global memory. */
    uint64_t stalls[ACTIVITY_ISSUE];
    uint64_t queued[RESOURCE_COUNT]; /* Of the stalls for counters, the cycles spent in each queue. */

    unsigned observer_count;
    struct observer *observers[MAX_OBSERVERS];
    struct observer *listeners[HOOK_COUNT][MAX_OBSERVERS + 1]; /* Each list ends with NULL. */
};

/* The memory is borrowed, and may serve one machine after another. */
void gpu_init(struct gpu *gpu, const struct machine *machine, unsigned wgp_count, struct memory *memory,
              struct jitter jitter);
void gpu_clear(struct gpu *gpu);

/* Attaches a new observer, whose state has `size` zeroed bytes. The machine frees it. */
void *gpu_add_observer(struct gpu *gpu, size_t size, const struct observer_hooks *hooks);
/* Call it after an observer has changed its hooks, but not from a hook that has changed. */
void gpu_list_listeners(struct gpu *gpu);

/* Its waves are then each to be started. */
struct workgroup *gpu_add_workgroup(struct gpu *gpu, uint32_t number, unsigned wgp, unsigned wave_count);
void gpu_remove_workgroup(struct gpu *gpu, struct workgroup *group);
/* The caller has set the wave's `number`, `simd`, `code`, `statement`, `end`, `cycle` and `registers`. */
void gpu_start_wave(struct gpu *gpu, struct workgroup *group, struct gpu_wave *wave);
/* The region that holds the address, or else the nearest. */
static inline const struct region *gpu_region_at(struct gpu *gpu, uint64_t address)
{
    const GArray *regions = gpu->hierarchy.memory->regions;
    const struct region *all = (const struct region *)regions->data;
    uint32_t *hint = &gpu->region_hints[number_hash(address / MIB) % REGION_HINTS];
    if (*hint < regions->len && region_holds(&all[*hint], address, 1))
        return &all[*hint];
    const struct region *region = memory_nearest(gpu->hierarchy.memory, address);
    *hint = region ? region - all : 0;
    return region;
}

/* Whether the launch may access the bytes. */
bool gpu_holds_bytes(struct gpu *gpu, enum space space, uint64_t address, uint64_t size);
bool gpu_holds(struct gpu *gpu, enum space space, const struct access_footprint *footprint);
void gpu_fault(struct gpu *gpu, struct gpu_wave *wave, struct wave_fault fault);

static inline bool gpu_is_busy(const struct gpu *gpu)
{
    return gpu->events.count > 0 && !gpu->is_stopped;
}

static inline void gpu_schedule(struct gpu *gpu, struct gpu_wave *wave)
{
    event_queue_push(&gpu->events, MAX(wave->cycle, gpu->now), &wave->event);
}

/* A wave that is parked goes on, no sooner than that cycle. */
static inline void gpu_wake(struct gpu *gpu, struct gpu_wave *wave, uint64_t cycle)
{
    wave->state = WAVE_RUNNING;
    event_queue_push(&gpu->events, MAX(cycle, gpu->now), &wave->event);
}

static inline struct tally *wave_tally(const struct gpu_wave *wave)
{
    return &wave->code->tallies[wave->statement];
}

/* Holds the wave at its statement until `until`, if that is later than it could go on anyway. The cycles are
 * added to `charge`. */
static inline void gpu_stall_and_charge(struct gpu *gpu, struct gpu_wave *wave, unsigned reason,
                                        uint64_t until, uint64_t *charge)
{
    if (until <= wave->cycle)
        return;
    gpu->stalls[reason] += until - wave->cycle;
    *charge += until - wave->cycle;
    NOTIFY(gpu, stalled, wave, reason, until);
    wave->cycle = until;
}

static inline void gpu_stall(struct gpu *gpu, struct gpu_wave *wave, unsigned reason, uint64_t until)
{
    if (until > wave->cycle)
        gpu_stall_and_charge(gpu, wave, reason, until, &wave_tally(wave)->stalled);
}

static inline void gpu_announce_access(struct gpu *gpu, const struct access_event *event)
{
    NOTIFY(gpu, access_issued, event);
    if (event->operation->access.kind != ACCESS_LOAD)
        NOTIFY(gpu, write_issued, event);
    if (event->operation->access.returns && event->space != SPACE_SCRATCH)
        event->wave->recent_loads[event->wave->loads++ % LOADS_REMEMBERED] =
            (struct recent_load){event->statement, event->space, event->footprint->extents[0].start};
}

/* The latest has an age of 0. NULL if it is not remembered. */
static inline const struct recent_load *wave_recent_load(const struct gpu_wave *wave, unsigned age)
{
    return age < MIN(wave->loads, LOADS_REMEMBERED)
               ? &wave->recent_loads[(wave->loads - 1 - age) % LOADS_REMEMBERED]
               : NULL;
}

/* Its number within its workgroup. */
static inline unsigned wave_index(const struct gpu_wave *wave)
{
    return wave - wave->group->waves;
}

#define FOR_EACH_WAVE(wave, group) \
    for (struct gpu_wave * (wave) = (group)->waves; (wave) < (group)->waves + (group)->wave_count; (wave)++)

/* The workgroup itself comes first. */
#define FOR_EACH_IN_CLUSTER(each, group) \
    for (struct workgroup * (each) = (group); (each); (each) = (each)->peer == (group) ? NULL : (each)->peer)

/* Every wave of every resident workgroup. `break` leaves only its workgroup. */
#define FOR_EACH_RESIDENT_WAVE(wave, gpu)                                     \
    for (const GList *link = (gpu)->workgroups.head; link; link = link->next) \
        FOR_EACH_WAVE(wave, (struct workgroup *)link->data)
