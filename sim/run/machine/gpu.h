/* The state of the timed machine, private to sim/run.
 *
 * Time advances from event to event. An event lets one wave run, or performs one request that has reached
 * GL2. A wave runs until it must wait, and may get a little ahead of `now`, as `struct timed_instruction`
 * allows. Whatever the times, the order in which the simulator does things is an execution of the abstract
 * machine that `litmus` explores. */
#pragma once

#include "sim/run/machine/code.h"
#include "sim/run/machine/counters.h"
#include "sim/run/machine/events.h"
#include "sim/run/memory/flat_store.h"
#include "sim/run/memory/hierarchy.h"
#include "sim/run/memory/host.h"
#include "sim/run/memory/shapes.h"
#include "sim/run/memory/unknown_words.h"
#include "sim/run/races/detector.h"
#include "sim/scoreboard.h"

enum wave_state { WAVE_RUNNING, WAVE_AT_BARRIER, WAVE_ENDING, WAVE_ENDED };

/* For loops.c: the wave's state at a backward jump, kept to see whether it comes round again. */
struct lap {
    uint32_t round; /* The rest is valid only in this round of the watch. */
    uint32_t jumps, statement;
    uint64_t hash;
    bool repeats;
};

/* For spins.c: the wave as it last came to an access that may be a poll, and what that access then did. */
struct spin {
    uint32_t statement, outside_steps;
    uint32_t trips; /* In a row, with no other outside step. */
    uint64_t cycle, period;
    uint64_t registers; /* A hash. */
    bool has_polled;    /* It has read one word, and left that as it was: */
    uint8_t size;
    uint64_t address, value;
    bool is_asleep;
    bool is_scout; /* It was woken ahead of others, whom its poll wakes unless it takes the lock. */
};

/* A wave on the machine. */
struct gpu_wave {
    struct gpu_event event;
    enum wave_state state;
    uint32_t statement, end; /* It also ends on reaching `end`. */
    uint64_t cycle;          /* When it can go on. */
    bool is_held;            /* Its stalls before `statement` have been counted. */
    bool is_host;
    uint32_t number;
    unsigned cu, simd; /* The CU is counted over the GPU, the SIMD within the WGP. */
    unsigned requests; /* Not yet performed. */
    uint32_t signals, barrier_waits;
    uint32_t outside_steps; /* Accesses, signals and messages that it has issued. */
    struct code *code;
    struct workgroup *group;
    struct simd *alus;
    struct track *track;

    const struct scoreboard *board; /* One of the inquiry's. */
    struct counter_queue counters[TIMED_COUNTERS];
    struct wave_order order;
    struct flat_store scratch;
    struct unknown_words unknown_scratch;
    uint64_t last_lds;     /* When its latest LDS operation is performed, if that was put off. */
    uint32_t last_load;    /* Its latest load from LDS or global memory, */
    uint64_t last_address; /* the first address of that, */
    enum space last_space; /* and its space. */
    struct lap lap;
    struct access_record wide_store,
        store_at_signal; /* Its latest at SCOPE_DEV or wider, and that as of its signal. */
    struct wave registers;
    struct pipeline pipeline;
    struct spin spin;
};

/* A wave's Nth wait passes once every wave that has not ended has signalled N times. */
struct barrier {
    uint32_t completed, arrived;
    uint64_t last_signal, opens;
    /* What the signals publish: for the phase under way, and for the next. */
    struct release *gathered[2];
    struct release *published;
};

struct workgroup {
    GList link;
    uint32_t number;
    struct wgp *wgp;
    unsigned wave_count, live;
    struct barrier barrier;
    struct flat_store lds;
    struct unknown_words unknown_lds;
    struct shadow shadow;
    struct quiet_reads *quiet;
    struct gpu_wave waves[];
};

struct wgp {
    struct simd simds[SIMDS_PER_WGP];
    struct port lds;
    GQueue requests[CUS_PER_WGP]; /* Not yet performed, oldest first. */
};

struct gpu {
    const struct machine *machine;
    struct jitter jitter;
    struct event_queue events;
    uint64_t now, last_done;
    bool is_stopped;

    struct wgp *wgps;
    GQueue workgroups; /* Those that are resident. */
    unsigned live_waves;
    uint32_t waves_ended;
    struct hierarchy hierarchy;
    struct unknown_words unknown_memory;
    uint32_t clobbered_by; /* An instruction that may have written anywhere, or NO_STATEMENT. */
    uint32_t lds_limit;
    uint64_t scratch_bytes;
    struct memory_request *spare_requests;
    struct access_shapes shapes;

    uint64_t instructions, work;
    uint64_t changes; /* Accesses that changed LDS or global memory. */
    uint64_t stalls[ACTIVITY_ISSUE];
    uint64_t lds_accesses, lds_conflict_cycles;

    /* A litmus program may have this, */
    struct host *host;
    /* and a launch has this. */
    struct inquiry *inquiry;
};

/* gpu.c */

void gpu_init(struct gpu *gpu, const struct machine *machine, unsigned wgp_count, struct memory *memory,
              struct jitter jitter);
void gpu_clear(struct gpu *gpu);
/* Its waves are then each to be started. */
struct workgroup *gpu_add_workgroup(struct gpu *gpu, uint32_t number, unsigned wgp, unsigned wave_count);
void gpu_remove_workgroup(struct gpu *gpu, struct workgroup *group);
/* The caller has set the wave's `number`, `simd`, `code`, `statement`, `end` and `cycle`. Its registers are
 * zero afterwards. */
void gpu_start_wave(struct gpu *gpu, struct workgroup *group, struct gpu_wave *wave,
                    const struct descriptor *descriptor);
/* Runs until `work` is reached, nothing is left to happen, or a wave ends, which is then returned. */
struct gpu_wave *gpu_advance(struct gpu *gpu, uint64_t work);

static inline bool gpu_is_busy(const struct gpu *gpu)
{
    return gpu->events.count > 0 && !gpu->is_stopped;
}

static inline void gpu_schedule(struct gpu *gpu, struct gpu_wave *wave)
{
    event_queue_push(&gpu->events, MAX(wave->cycle, gpu->now), &wave->event);
}

/* Holds the wave at its statement until `until`, if that is later than it could go on anyway. */
static inline void gpu_stall(struct gpu *gpu, struct gpu_wave *wave, unsigned reason, uint64_t until)
{
    if (until <= wave->cycle)
        return;
    gpu->stalls[reason] += until - wave->cycle;
    if (G_UNLIKELY(wave->track))
        track_stall(wave->track, wave->statement, reason, wave->cycle, until);
    wave->cycle = until;
}

#define FOR_EACH_WAVE(wave, group) \
    for (struct gpu_wave * (wave) = (group)->waves; (wave) < (group)->waves + (group)->wave_count; (wave)++)

/* issue.c */

/* Runs the wave until it has to wait, and schedules it to go on. */
void gpu_run_wave(struct gpu *gpu, struct gpu_wave *wave);

/* barrier.c */

/* Returns whether the wave is the first to signal. */
bool barrier_signal(struct gpu *gpu, struct gpu_wave *wave, uint64_t cycle);
/* False if the wave has to stay; it is scheduled when the barrier opens. Call it again then. */
bool barrier_pass(struct gpu *gpu, struct gpu_wave *wave);
/* The wave has ended. */
void barrier_leave(struct gpu *gpu, struct gpu_wave *wave);
void barrier_clear(struct barrier *barrier);

/* requests.c */

/* When an instruction is done: its LDS half, and the rest. */
struct completion {
    uint64_t lds, other;
    struct trace_operation *traced; /* For its stages; NULL if the wave is not traced. */
};

/* Each is called at the wave's `cycle`. */
void request_access(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                    struct completion *completion);
void request_cache_control(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                           struct completion *completion);
void request_arrive(struct gpu *gpu, struct gpu_event *event);
/* Performs the wave's requests now, ahead of their time. */
void requests_hurry(struct gpu *gpu, struct gpu_wave *wave);
void requests_clear(struct gpu *gpu);

/* lds.c */

/* How many cycles the banks take to serve the access. `shape` may be NULL. */
unsigned lds_passes(const struct machine *machine, const struct access *access, enum access_kind kind,
                    const struct access_footprint *footprint, struct access_shape *shape);
/* Books the WGP's LDS for an access of so many words a lane, and notes when it is done. */
void lds_book(struct gpu *gpu, struct gpu_wave *wave, enum access_kind kind, unsigned words, unsigned passes,
              struct completion *completion);

/* bounds.c */

enum { MAX_SCRATCH_PER_LANE = 256 * KIB };

/* Finds the footprint of the access's lanes in one space. Those that are out of bounds are reported and taken
 * out of the access first, and read zero. Returns its shape, or NULL. */
struct access_shape *bounds_check(struct gpu *gpu, struct gpu_wave *wave, struct access *access,
                                  enum space space, struct access_footprint *footprint);
