#include "sim/run/liveness/pace.h"

#include "sim/run/machine/advance.h"

#include <sys/resource.h>
#include <time.h>

/* In instructions. A look at the clock costs more than a review. */
enum { REVIEW_INTERVAL = 512, LOOK_INTERVAL = 1 << 16 };
/* Instructions with no wave ending, after which a workgroup may be waiting for one that has not started. */
enum { FRUGAL_PATIENCE = 1 << 18 };
/* Of the memory that a kernel with no --arg may touch. */
enum { MAX_ASSUMED_BYTES = 128 * MIB };

struct pace pace_new(struct gpu *gpu, struct dispatcher *dispatcher, struct run_log *log,
                     struct run_limits limits)
{
    if (limits.max_idle_seconds == 0 && limits.max_instructions == 0)
        limits.max_idle_seconds = DEFAULT_IDLE_SECONDS;
    struct loop_watch *watch = observe_loops(gpu);
    return (struct pace){gpu,           dispatcher,
                         log,           limits,
                         watch,         observe_spins(gpu, watch),
                         .seconds = -1, .next_look = LOOK_INTERVAL};
}

/* Any wave that has not ended, a running one if there is one. */
static const struct gpu_wave *some_wave(const struct gpu *gpu)
{
    const struct gpu_wave *found = NULL;
    FOR_EACH_RESIDENT_WAVE(wave, gpu) {
        if (wave->state <= WAVE_ASLEEP)
            return wave;
        if (!found && wave->state != WAVE_ENDED)
            found = wave;
    }
    return found;
}

static double processor_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static uint64_t peak_bytes(void)
{
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? (uint64_t)usage.ru_maxrss * KIB : 0;
}

static void look_at_the_host(struct pace *pace)
{
    struct gpu *gpu = pace->gpu;
    const struct run_limits *limits = &pace->limits;
    double now = processor_seconds();
    pace->seconds = pace->seconds < 0 ? now : pace->seconds;
    pace->next_look = gpu->instructions + LOOK_INTERVAL;
    if (limits->on_progress)
        limits->on_progress(
            &(struct run_progress){gpu->instructions, pace->dispatcher->ended, pace->dispatcher->workgroups},
            limits->context);
    pace->is_out_of_memory = limits->max_bytes && peak_bytes() > limits->max_bytes;
    if (!pace->is_out_of_memory && limits->max_idle_seconds > 0 &&
        now - pace->seconds > limits->max_idle_seconds)
        run_log_stop(pace->log, gpu, some_wave(gpu),
                     "it may be endless, as no wave has ended for %g seconds; --time-limit or "
                     "--max-instructions sets a limit of your own",
                     limits->max_idle_seconds);
    else if (pace->is_out_of_memory)
        run_log_stop(pace->log, gpu, some_wave(gpu),
                     "it is out of memory, at %" G_GUINT64_FORMAT " MiB; try a smaller launch",
                     peak_bytes() / MIB);
}

static void stop_at_limits(struct pace *pace)
{
    struct gpu *gpu = pace->gpu;
    const struct memory *memory = gpu->hierarchy.memory;
    uint64_t most = pace->limits.max_instructions;
    if (most && gpu->instructions >= most)
        run_log_stop(pace->log, gpu, some_wave(gpu),
                     "it has reached its limit of %" G_GUINT64_FORMAT " instructions", most);
    else if (memory->is_boundless && pages_count(&memory->pages) > MAX_ASSUMED_BYTES / PAGE_BYTES)
        run_log_stop(pace->log, gpu, some_wave(gpu),
                     "it has touched over %d MiB of assumed memory; give its buffers with --arg",
                     MAX_ASSUMED_BYTES / MIB);
    else if (gpu->instructions >= pace->next_look)
        look_at_the_host(pace);
    pace->has_met_a_limit = gpu->is_stopped;
}

static void review(struct pace *pace)
{
    struct gpu *gpu = pace->gpu;
    if (gpu->waves_ended != pace->waves_ended) {
        pace->waves_ended = gpu->waves_ended;
        pace->instructions = gpu->instructions;
        pace->seconds = -1;
    }
    uint64_t idle = gpu->instructions - pace->instructions;
    if (pace->dispatcher->is_frugal && (gpu->has_polled || gpu->events.count == 0 || idle > FRUGAL_PATIENCE))
        dispatcher_fill(pace->dispatcher, gpu);
    if (!pace->dispatcher->is_frugal)
        loop_watch_review(pace->watch, idle);
    spins_review(pace->spins);
    if (gpu_is_busy(gpu))
        stop_at_limits(pace);
}

void pace_run(struct pace *pace)
{
    struct gpu *gpu = pace->gpu;
    dispatcher_start(pace->dispatcher, gpu);
    while (gpu_is_busy(gpu)) {
        uint64_t until = gpu->instructions + REVIEW_INTERVAL;
        for (struct gpu_wave *ended; (ended = gpu_advance(gpu, until));)
            dispatcher_retire(pace->dispatcher, gpu, ended);
        if (gpu->live_waves > 0 && !gpu->is_stopped)
            review(pace);
    }
}
