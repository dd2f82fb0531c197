#include "sim/run/machine/dispatch.h"

#include "base/rounding.h"
#include "sim/run/machine/named_barriers.h"

/* The fields of HW_ID1. */
enum {
    HW_ID_SIMD_SHIFT = 8,
    HW_ID_WGP_SHIFT = 10,
    HW_ID_ARRAY_SHIFT = 16,
    HW_ID_ENGINE_SHIFT = 18,
};

enum { START_SPREAD = 256 };
/* Untimed, each workgroup starts so long after the last that it mostly runs by itself, in the host's caches.
 */
enum { UNTIMED_INTERVAL = 1 << 14 };

static unsigned vacancies(const struct dispatcher *dispatcher, const struct occupancy *occupancy,
                          unsigned home)
{
    if (occupancy->workgroups[home] == dispatcher->workgroups_per_home)
        return 0;
    unsigned vacant = 0;
    for (unsigned i = 0; i < dispatcher->simds_per_home; i++)
        vacant += dispatcher->waves_per_simd - occupancy->waves[home * dispatcher->simds_per_home + i];
    return vacant;
}

/* How many more workgroups fit in a shader engine. */
static unsigned room_in_engine(const struct dispatcher *dispatcher, unsigned engine)
{
    const struct machine *machine = dispatcher->code->machine;
    unsigned room = 0;
    for (unsigned wgp = engine; wgp < machine_wgps(machine); wgp += machine->shader_engines) {
        const struct occupancy *occupancy = &dispatcher->occupancy[wgp];
        for (unsigned home = 0; home < SIMDS_PER_WGP / dispatcher->simds_per_home; home++)
            room += MIN(dispatcher->workgroups_per_home - occupancy->workgroups[home],
                        vacancies(dispatcher, occupancy, home) / dispatcher->launch->waves_per_workgroup);
    }
    return room;
}

static bool cluster_fits(struct dispatcher *dispatcher, struct problems *problems)
{
    unsigned size = launch_cluster_size(dispatcher->launch);
    if (room_in_engine(dispatcher, 0) >= size)
        return true;
    problems_add(problems, dispatcher->code->program->path,
                 "a cluster of %u such workgroups does not fit in a shader engine of %s", size,
                 dispatcher->code->machine->name);
    dispatcher_clear(dispatcher);
    return false;
}

bool dispatcher_init(struct dispatcher *dispatcher, const struct prepared_launch *launch, struct code *code,
                     struct problems *problems)
{
    const struct machine *machine = code->machine;
    unsigned halves = code->rules.wave64 ? 2 : 1, waves = launch->waves_per_workgroup, vgprs = launch->vgprs;
    unsigned homes = launch->wgp_mode ? 1 : machine_cus_per_wgp(machine);
    uint32_t lds_bytes = launch->layout.lds_allocated;
    unsigned granules = divide_up((uint64_t)vgprs * halves, machine->vgpr_granule);
    *dispatcher = (struct dispatcher){
        .launch = launch,
        .code = code,
        .workgroups = launch->workgroups,
        .simds_per_home = SIMDS_PER_WGP / homes,
        .workgroups_per_home = waves > 1 ? divide_up(machine->barriers_per_wgp, homes) : UINT_MAX,
        .waves_per_simd =
            MIN(machine->waves_per_simd, machine->vgprs_per_simd / (granules * machine->vgpr_granule)),
    };
    if (lds_bytes > 0)
        dispatcher->workgroups_per_home = MIN(dispatcher->workgroups_per_home,
                                              machine->lds_bytes / homes / round_up(lds_bytes, LDS_GRANULE));
    if (dispatcher->workgroups_per_home == 0 ||
        waves > dispatcher->waves_per_simd * dispatcher->simds_per_home) {
        problems_add(
            problems, code->program->path,
            "a workgroup of %u waves with %u VGPRs each and %u bytes of LDS does not fit in a %s of %s",
            waves, vgprs, lds_bytes, homes == 1 ? "WGP" : "CU", machine->name);
        return false;
    }
    dispatcher->occupancy = g_new0(struct occupancy, machine_wgps(machine));
    dispatcher->engine_free_from = g_new0(uint64_t, machine->shader_engines);
    return cluster_fits(dispatcher, problems);
}

void dispatcher_clear(struct dispatcher *dispatcher)
{
    g_free(dispatcher->occupancy);
    g_free(dispatcher->engine_free_from);
}

static uint32_t hardware_id(const struct machine *machine, unsigned wgp, unsigned simd, unsigned slot)
{
    unsigned array = wgp % machine_arrays(machine);
    return slot | simd << HW_ID_SIMD_SHIFT | wgp / machine_arrays(machine) << HW_ID_WGP_SHIFT |
           array / machine->shader_engines << HW_ID_ARRAY_SHIFT |
           array % machine->shader_engines << HW_ID_ENGINE_SHIFT;
}

/* The home's emptiest SIMD. Ties go round. */
static unsigned choose_simd(const struct dispatcher *dispatcher, struct occupancy *occupancy, unsigned home)
{
    unsigned count = dispatcher->simds_per_home, best = home * count + occupancy->next_simd % count;
    for (unsigned i = 1; i < count; i++) {
        unsigned simd = home * count + (occupancy->next_simd + i) % count;
        best = occupancy->waves[simd] < occupancy->waves[best] ? simd : best;
    }
    occupancy->next_simd = best + 1;
    return best;
}

/* When a new wave can issue. Cycles are counted from a launch's first instruction, and the dispatcher is
 * already at work while that is being fetched. */
static uint64_t book_start(struct dispatcher *dispatcher, const struct gpu *gpu, unsigned wgp)
{
    uint32_t head_start = gpu->is_untimed ? 0 : gpu->machine->first_fetch_latency;
    uint64_t *free_from = &dispatcher->engine_free_from[wgp % gpu->machine->shader_engines];
    uint64_t made = MAX(*free_from, gpu->now ? gpu->now + head_start : 0);
    *free_from = made + gpu->machine->dispatch_interval;
    uint64_t *next_fetch = &dispatcher->occupancy[wgp].next_fetch;
    *next_fetch = MAX(*next_fetch, made - MIN(made, head_start));
    return (*next_fetch)++;
}

static void start_workgroup(struct dispatcher *dispatcher, struct gpu *gpu, unsigned wgp, unsigned home)
{
    const struct launch *launch = &dispatcher->launch->launch;
    struct occupancy *occupancy = &dispatcher->occupancy[wgp];
    struct workgroup *before =
        gpu->cluster_size > 1 && dispatcher->started % gpu->cluster_size ? gpu->workgroups.tail->data : NULL;
    struct workgroup *group =
        gpu_add_workgroup(gpu, launch_workgroup_in_turn(dispatcher->launch, dispatcher->started++), wgp,
                          dispatcher->launch->waves_per_workgroup);
    if (gpu->cluster_size > 1)
        cluster_join(gpu, group, before);
    occupancy->workgroups[home]++;
    uint64_t held = holds_workgroup_start(&gpu->holds, group->number);
    if (gpu->is_untimed && gpu->holds.style == HOLD_NOTHING_BACK)
        held = (uint64_t)gpu->workgroups.length * UNTIMED_INTERVAL;
    FOR_EACH_WAVE(wave, group) {
        wave->number = group->number * group->wave_count + (wave - group->waves);
        wave->simd = choose_simd(dispatcher, occupancy, home);
        wave->code = dispatcher->code;
        wave->statement = launch->kernel->first;
        wave->end = launch->program->statement_count;
        wave->cycle = book_start(dispatcher, gpu, wgp) + jitter_delay(&gpu->jitter, START_SPREAD);
        wave->cycle += held + holds_wave_start(&gpu->holds);
        launch_start_wave(dispatcher->launch, group->number, wave - group->waves, &wave->registers);
        wave->registers.hardware_id =
            hardware_id(gpu->machine, wgp, wave->simd, occupancy->waves[wave->simd]++);
        gpu_start_wave(gpu, group, wave);
    }
    NOTIFY(gpu, workgroup_started, group);
}

static bool try_wgp(struct dispatcher *dispatcher, struct gpu *gpu, unsigned wgp)
{
    const struct occupancy *occupancy = &dispatcher->occupancy[wgp];
    unsigned best = 0;
    for (unsigned home = 1; home < SIMDS_PER_WGP / dispatcher->simds_per_home; home++)
        best = vacancies(dispatcher, occupancy, home) > vacancies(dispatcher, occupancy, best) ? home : best;
    if (dispatcher->started == dispatcher->workgroups ||
        vacancies(dispatcher, occupancy, best) < dispatcher->launch->waves_per_workgroup)
        return false;
    start_workgroup(dispatcher, gpu, wgp, best);
    return true;
}

/* A cluster starts whole, spread over the WGPs of one shader engine. */
static bool try_near(struct dispatcher *dispatcher, struct gpu *gpu, unsigned wgp)
{
    unsigned engines = gpu->machine->shader_engines;
    if (dispatcher->is_frugal && gpu->workgroups.length > 0)
        return false;
    if (gpu->cluster_size <= 1)
        return try_wgp(dispatcher, gpu, wgp);
    if (dispatcher->started == dispatcher->workgroups ||
        room_in_engine(dispatcher, wgp % engines) < gpu->cluster_size)
        return false;
    for (unsigned left = gpu->cluster_size; left > 0; wgp = (wgp + engines) % machine_wgps(gpu->machine))
        left -= try_wgp(dispatcher, gpu, wgp);
    return true;
}

static void place_workgroups(struct dispatcher *dispatcher, struct gpu *gpu)
{
    unsigned count = machine_wgps(gpu->machine);
    g_autofree unsigned *order = g_new0(unsigned, count);
    for (unsigned i = 0; i < count; i++) {
        unsigned place = gpu->jitter.random ? g_rand_int(gpu->jitter.random) % (i + 1) : i;
        order[i] = order[place];
        order[place] = i;
        dispatcher->occupancy[i].next_simd =
            gpu->jitter.random ? g_rand_int(gpu->jitter.random) % SIMDS_PER_WGP : 0;
    }
    for (bool fits = true; fits;)
        for (unsigned i = 0; i < count; i++)
            fits = try_near(dispatcher, gpu, order[i]);
}

void dispatcher_start(struct dispatcher *dispatcher, struct gpu *gpu)
{
    gpu->cluster_size = dispatcher->launch->workgroups == 1 ? 1 : launch_cluster_size(dispatcher->launch);
    gpu->lds_limit = dispatcher->launch->layout.lds_limit;
    gpu->scratch_limit = MIN(dispatcher->launch->scratch_bytes, MAX_SCRATCH_PER_LANE);
    dispatcher->is_frugal = gpu->is_untimed && gpu->holds.style == HOLD_NOTHING_BACK;
    place_workgroups(dispatcher, gpu);
}

void dispatcher_fill(struct dispatcher *dispatcher, struct gpu *gpu)
{
    dispatcher->is_frugal = false;
    place_workgroups(dispatcher, gpu);
}

void dispatcher_retire(struct dispatcher *dispatcher, struct gpu *gpu, struct gpu_wave *wave)
{
    unsigned wgp = wave->group->wgp - gpu->wgps;
    dispatcher->occupancy[wgp].waves[wave->simd]--;
    if (wave->group->live == 0) {
        dispatcher->occupancy[wgp].workgroups[wave->simd / dispatcher->simds_per_home]--;
        dispatcher->ended++;
        gpu_remove_workgroup(gpu, wave->group);
    }
    while (try_near(dispatcher, gpu, wgp))
        continue;
}
