#include "sim/run/liveness/pace.h"

#include "sim/run/machine/advance.h"

/* In the units of struct timed_instruction's `work`. */
enum {
    REVIEW_INTERVAL = 2048,
    PROGRESS_INTERVAL = 1 << 18,
    MAX_IDLE_WORK = 80000000,
    IDLE_WORK_BEFORE_PILOT = MAX_IDLE_WORK / 4,
    /* A turn is dearer among so many waves, whose state outgrows the host's caches. */
    CROWD = 256,
    CROWDED_COST = 2,
    PILOT_MARGIN = 4, /* Workgroups differ. */
};
/* Of the memory that a kernel with no --arg may touch. */
enum { MAX_ASSUMED_BYTES = 128 * MIB };

struct pace pace_new(struct gpu *gpu, struct dispatcher *dispatcher, struct run_log *log,
                     struct run_limits limits)
{
    struct loop_watch *watch = observe_loops(gpu);
    return (struct pace){gpu, dispatcher, log, limits, watch, observe_spins(gpu, watch), MAX_IDLE_WORK};
}

/* Runs the oldest resident workgroup from its start, on a machine and a memory of its own. */
static void pilot(const struct gpu *crowded, const struct dispatcher *original, struct pace *pace)
{
    struct launch launch = original->launch->launch;
    launch.memory = NULL;
    struct problems problems = {0};
    struct prepared_launch prepared;
    struct dispatcher dispatcher;
    /* Both have succeeded before. */
    launch_prepare(&prepared, &launch, &problems);
    dispatcher_init(&dispatcher, &prepared, original->code, &problems);
    dispatcher.started = dispatcher.ended =
        ((const struct workgroup *)crowded->workgroups.head->data)->number;
    dispatcher.workgroups = dispatcher.started + 1;

    struct gpu gpu;
    gpu_init(&gpu, crowded->machine, machine_wgps(crowded->machine), prepared.launch.memory,
             (struct jitter){0});
    g_autoptr(GPtrArray) findings = findings_new();
    struct run_log log = {launch.program, findings};
    struct pace alone = pace_new(&gpu, &dispatcher, &log, (struct run_limits){0});
    alone.limit = pace->limit - IDLE_WORK_BEFORE_PILOT;
    pace_run(&alone);

    pace->has_piloted = true;
    if (dispatcher.ended == dispatcher.workgroups)
        pace->allowance = PILOT_MARGIN * gpu.work * crowded->workgroups.length;
    else
        pace->pilot_work = gpu.work;
    gpu_clear(&gpu);
    dispatcher_clear(&dispatcher);
    memory_free(prepared.launch.memory);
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

static bool may_be_endless(const struct gpu *gpu, const struct dispatcher *dispatcher, struct pace *pace)
{
    uint64_t idle = gpu->work - pace->work, cost = gpu->live_waves > CROWD ? CROWDED_COST * idle : idle;
    if (cost > IDLE_WORK_BEFORE_PILOT && !pace->has_piloted && gpu->workgroups.length > 1)
        pilot(gpu, dispatcher, pace);
    return idle > pace->allowance && cost + pace->pilot_work > pace->limit;
}

static void stop_at_limits(struct gpu *gpu, const struct dispatcher *dispatcher, struct pace *pace)
{
    const struct memory *memory = gpu->hierarchy.memory;
    uint64_t most = pace->limits.max_instructions;
    if (most && gpu->instructions > most)
        run_log_stop(pace->log, gpu, some_wave(gpu),
                     "it has reached its limit of %" G_GUINT64_FORMAT " instructions", most);
    else if (!most && may_be_endless(gpu, dispatcher, pace))
        run_log_stop(pace->log, gpu, some_wave(gpu),
                     "after %" G_GUINT64_FORMAT
                     " instructions it may be endless, as no wave has ended or touched more of a buffer "
                     "for long; --max-instructions sets a limit of your own",
                     gpu->instructions);
    else if (memory->is_boundless && pages_count(&memory->pages) > MAX_ASSUMED_BYTES / PAGE_BYTES)
        run_log_stop(pace->log, gpu, some_wave(gpu),
                     "it has touched over %d MiB of assumed memory; give its buffers with --arg",
                     MAX_ASSUMED_BYTES / MIB);
}

static void review(struct gpu *gpu, const struct dispatcher *dispatcher, struct pace *pace)
{

    const struct memory *memory = gpu->hierarchy.memory;
    /* Assumed memory has no end to get nearer to. */
    uint64_t landmarks = gpu->waves_ended + (memory->is_boundless ? 0 : pages_count(&memory->pages));
    if (landmarks != pace->landmarks) {
        pace->landmarks = landmarks;
        pace->work = gpu->work;
        pace->has_piloted = false;
        pace->pilot_work = pace->allowance = 0;
    }
    loop_watch_review(pace->watch, gpu->work - pace->work);
    if (pace->watch->phase != WATCH_OFF || gpu->events.count == 0)
        spins_wake_all(pace->spins);
    if (pace->limits.on_progress && gpu->work >= pace->next_report) {
        pace->limits.on_progress(
            &(struct run_progress){gpu->now, gpu->instructions, dispatcher->ended, dispatcher->workgroups},
            pace->limits.context);
        pace->next_report = gpu->work + PROGRESS_INTERVAL;
    }
    if (gpu_is_busy(gpu))
        stop_at_limits(gpu, dispatcher, pace);
}

void pace_run(struct pace *pace)
{
    struct gpu *gpu = pace->gpu;
    struct dispatcher *dispatcher = pace->dispatcher;
    dispatcher_start(dispatcher, gpu);
    while (gpu_is_busy(gpu)) {
        uint64_t work = gpu->work + REVIEW_INTERVAL;
        for (struct gpu_wave *ended; (ended = gpu_advance(gpu, work));)
            dispatcher_retire(dispatcher, gpu, ended);
        if (gpu->live_waves > 0)
            review(gpu, dispatcher, pace);
    }
}
