#include "sim/run/liveness/pace.h"

#include "sim/run/inquiry.h"
#include "sim/run/launch/arguments.h"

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

struct pace {
    const struct kernel_metadata *metadata;
    uint64_t limit; /* Of the work without progress. */
    uint64_t next_report;

    uint64_t landmarks, work; /* As of the last progress. */
    /* Since then. */
    bool has_piloted;
    uint64_t pilot_work; /* If the pilot did not end, */
    uint64_t allowance;  /* and if it did. */
};

static void drive(struct gpu *gpu, struct dispatcher *dispatcher, struct pace *pace);

/* Runs the oldest resident workgroup from its start, on a machine and a memory of its own. */
static void pilot(const struct gpu *crowded, const struct dispatcher *original, struct pace *pace)
{
    struct launch launch = *original->launch;
    launch.on_progress = NULL;
    struct problems problems = {0};
    struct launch_layout layout;
    struct dispatcher dispatcher;
    /* Both have succeeded before. */
    arguments_lay_out(&launch, pace->metadata, &layout, &problems);
    dispatcher_init(&dispatcher, &launch, original->code, layout.lds_allocated, &problems);
    dispatcher.started = dispatcher.ended =
        ((const struct workgroup *)crowded->workgroups.head->data)->number;
    dispatcher.workgroups = dispatcher.started + 1;

    struct inquiry inquiry;
    inquiry_init(&inquiry, dispatcher.code, dispatcher.waves_per_workgroup,
                 crowded->inquiry->detector.wgp_mode, NULL);
    struct gpu gpu;
    gpu_init(&gpu, &launch.machine, machine_wgps(&launch.machine), layout.memory, (struct jitter){0});
    gpu.inquiry = &inquiry;
    gpu.lds_limit = layout.lds_limit;
    dispatcher_start(&dispatcher, &gpu, NULL);
    drive(&gpu, &dispatcher, &(struct pace){.limit = pace->limit - IDLE_WORK_BEFORE_PILOT});

    pace->has_piloted = true;
    if (dispatcher.ended == dispatcher.workgroups)
        pace->allowance = PILOT_MARGIN * gpu.work * crowded->workgroups.length;
    else
        pace->pilot_work = gpu.work;
    gpu_clear(&gpu);
    inquiry_clear(&inquiry);
    dispatcher_clear(&dispatcher);
    memory_free(layout.memory);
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
    uint64_t most = dispatcher->launch->max_instructions;
    if (most && gpu->instructions > most)
        gpu_stop_undecided(gpu, gpu_some_wave(gpu),
                           "it has reached its limit of %" G_GUINT64_FORMAT " instructions", most);
    else if (!most && may_be_endless(gpu, dispatcher, pace))
        gpu_stop_undecided(
            gpu, gpu_some_wave(gpu),
            "after %" G_GUINT64_FORMAT
            " instructions it may be endless, as no wave has ended or touched more of a buffer "
            "for long; --max-instructions sets a limit of your own",
            gpu->instructions);
    else if (memory->is_boundless && pages_count(&memory->pages) > MAX_ASSUMED_BYTES / PAGE_BYTES)
        gpu_stop_undecided(gpu, gpu_some_wave(gpu),
                           "it has touched over %d MiB of assumed memory; give its buffers with --arg",
                           MAX_ASSUMED_BYTES / MIB);
}

static void review(struct gpu *gpu, const struct dispatcher *dispatcher, struct pace *pace)
{
    const struct launch *launch = dispatcher->launch;
    const struct memory *memory = gpu->hierarchy.memory;
    /* Assumed memory has no end to get nearer to. */
    uint64_t landmarks = gpu->waves_ended + (memory->is_boundless ? 0 : pages_count(&memory->pages));
    if (landmarks != pace->landmarks)
        *pace = (struct pace){pace->metadata, pace->limit, pace->next_report, landmarks, gpu->work};
    inquiry_tidy(gpu);
    loop_watch_review(gpu, gpu->work - pace->work);
    if (gpu->inquiry->loops.phase != WATCH_OFF || gpu->events.count == 0)
        spins_wake_all(gpu);
    if (launch->on_progress && gpu->work >= pace->next_report) {
        launch->on_progress(
            &(struct run_progress){gpu->now, gpu->instructions, dispatcher->ended, dispatcher->workgroups},
            launch->context);
        pace->next_report = gpu->work + PROGRESS_INTERVAL;
    }
    if (gpu_is_busy(gpu))
        stop_at_limits(gpu, dispatcher, pace);
}

static void drive(struct gpu *gpu, struct dispatcher *dispatcher, struct pace *pace)
{
    while (gpu_is_busy(gpu)) {
        uint64_t work = gpu->work + REVIEW_INTERVAL;
        for (struct gpu_wave *ended; (ended = gpu_advance(gpu, work));)
            dispatcher_retire(dispatcher, gpu, ended);
        if (gpu->live_waves > 0)
            review(gpu, dispatcher, pace);
    }
}

void pace_run(struct gpu *gpu, struct dispatcher *dispatcher, const struct kernel_metadata *metadata)
{
    drive(gpu, dispatcher, &(struct pace){metadata, MAX_IDLE_WORK});
}
