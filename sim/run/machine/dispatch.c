#include "sim/run/machine/dispatch.h"

#include "sim/run/inquiry.h"
#include "sim/run/launch/arguments.h"

/* Where the hardware puts a wave's identity (RDNA4 ISA guide, section 3.5). */
enum {
    TTMP_WORKGROUP_YZ = REG_TTMP + 7,
    TTMP_WAVE = REG_TTMP + 8,
    TTMP_WORKGROUP_X = REG_TTMP + 9,
    TTMP_WAVE_SHIFT = 25,
    WORKGROUP_Z_SHIFT = 16,
    WORK_ITEM_BITS = 10,
    HW_ID_SIMD_SHIFT = 8,
    HW_ID_WGP_SHIFT = 10,
    HW_ID_ARRAY_SHIFT = 16,
    HW_ID_ENGINE_SHIFT = 18,
};

enum { LDS_GRANULE = KIB, START_SPREAD = 256 };

static unsigned divide_up(unsigned value, unsigned divisor)
{
    return (value + divisor - 1) / divisor;
}

static unsigned vgprs_of(const struct launch *launch)
{
    if (launch->kernel->has_descriptor)
        return launch->kernel->descriptor.field[DESCRIPTOR_VGPRS];
    unsigned end = REG_VGPR;
    for (uint32_t i = launch->kernel->first; i < launch->kernel->end; i++) {
        const struct instruction *instruction = launch->program->statements[i].instruction;
        for (unsigned k = 0; k < instruction->operand_count; k++)
            if (instruction->operands[k].count > 0)
                end = MAX(end, (unsigned)instruction->operands[k].reg + instruction->operands[k].count);
    }
    return end - REG_VGPR;
}

static unsigned workgroup_size(const struct launch *launch)
{
    return launch->block[0] * launch->block[1] * launch->block[2];
}

bool dispatcher_init(struct dispatcher *dispatcher, const struct launch *launch, struct code *code,
                     uint32_t lds_bytes, struct problems *problems)
{
    const struct machine *machine = &launch->machine;
    unsigned halves = launch->kernel->wave64 ? 2 : 1;
    unsigned waves = divide_up(workgroup_size(launch), halves * MAX_LANES / 2);
    unsigned homes = launch->kernel->descriptor.field[DESCRIPTOR_WGP_MODE] ? 1 : CUS_PER_WGP;
    unsigned vgprs = CLAMP(vgprs_of(launch), 1, MAX_VGPRS);
    unsigned granules = divide_up(vgprs * halves, machine->vgpr_granule);
    *dispatcher = (struct dispatcher){
        .launch = launch,
        .code = code,
        .workgroups = launch->grid[0] * launch->grid[1] * launch->grid[2],
        .waves_per_workgroup = waves,
        .vgprs = vgprs,
        .simds_per_home = SIMDS_PER_WGP / homes,
        .workgroups_per_home = waves > 1 ? divide_up(machine->barriers_per_wgp, homes) : UINT_MAX,
        .waves_per_simd =
            MIN(machine->waves_per_simd, machine->vgprs_per_simd / (granules * machine->vgpr_granule)),
    };
    dispatcher->clock_depth = clock_depth_for(dispatcher->workgroups * waves);
    if (lds_bytes > 0)
        dispatcher->workgroups_per_home =
            MIN(dispatcher->workgroups_per_home,
                machine->lds_bytes / homes / (divide_up(lds_bytes, LDS_GRANULE) * LDS_GRANULE));
    if (dispatcher->workgroups_per_home == 0 ||
        waves > dispatcher->waves_per_simd * dispatcher->simds_per_home) {
        problems_add(
            problems, launch->program->path,
            "a workgroup of %u waves with %u VGPRs each and %u bytes of LDS does not fit in a %s of %s",
            waves, vgprs, lds_bytes, homes == 1 ? "WGP" : "CU", machine->name);
        return false;
    }
    dispatcher->occupancy = g_new0(struct occupancy, machine_wgps(machine));
    dispatcher->engine_free_from = g_new0(uint64_t, machine->shader_engines);
    return true;
}

void dispatcher_clear(struct dispatcher *dispatcher)
{
    g_free(dispatcher->occupancy);
    g_free(dispatcher->engine_free_from);
}

/* A snippet with no descriptor gets the address of its arguments in s[0:1]. */
static void set_user_registers(const struct function *kernel, const uint32_t id[3], uint32_t *scalar)
{
    const uint32_t *field = kernel->descriptor.field;
    const struct {
        bool is_wanted;
        unsigned count;
        uint64_t value;
    } user[] = {
        {field[DESCRIPTOR_PRIVATE_SEGMENT_BUFFER], 4, 0},
        {field[DESCRIPTOR_DISPATCH_PTR], 2, PACKET_ADDRESS},
        {field[DESCRIPTOR_QUEUE_PTR], 2, QUEUE_ADDRESS},
        {field[DESCRIPTOR_KERNARG_SEGMENT_PTR] || !kernel->has_descriptor, 2, KERNARG_ADDRESS},
        {field[DESCRIPTOR_DISPATCH_ID], 2, 0},
        {field[DESCRIPTOR_FLAT_SCRATCH_INIT], 2, 0},
        {field[DESCRIPTOR_PRIVATE_SEGMENT_SIZE], 1, field[DESCRIPTOR_SCRATCH_SIZE]},
    };
    unsigned next = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(user); i++)
        if (user[i].is_wanted) {
            memcpy(&scalar[next], &user[i].value, sizeof user[i].value);
            next += user[i].count;
        }
    next = CLAMP(field[DESCRIPTOR_USER_SGPR_COUNT], next, REG_VCC - 3);
    for (unsigned axis = 0; axis < 3 && kernel->has_descriptor; axis++)
        if (field[DESCRIPTOR_WORKGROUP_ID_X + axis])
            scalar[next++] = id[axis];
}

static void set_registers(const struct launch *launch, struct gpu_wave *resident)
{
    struct wave *wave = &resident->registers;
    const uint32_t *grid = launch->grid, *block = launch->block;
    uint32_t number = resident->group->number, index = resident - resident->group->waves;
    const uint32_t id[3] = {number % grid[0], number / grid[0] % grid[1], number / grid[0] / grid[1]};
    set_user_registers(launch->kernel, id, wave->scalar);
    wave->scalar[TTMP_WORKGROUP_X] = id[0];
    wave->scalar[TTMP_WORKGROUP_YZ] = id[1] | id[2] << WORKGROUP_Z_SHIFT;
    wave->scalar[TTMP_WAVE] = index << TTMP_WAVE_SHIFT;

    unsigned first = index * wave->lanes, active = MIN(wave->lanes, workgroup_size(launch) - first);
    wave_set_mask(wave, REG_EXEC, UINT64_MAX >> (MAX_LANES - active));
    uint32_t *ids = wave_vgpr(wave, 0);
    unsigned x = first % block[0], y = first / block[0] % block[1], z = first / block[0] / block[1];
    /* The descriptor says how many of the three the kernel wants. */
    unsigned axes = launch->kernel->has_descriptor
                        ? MIN(launch->kernel->descriptor.field[DESCRIPTOR_WORKITEM_ID], 2) + 1
                        : 3;
    for (unsigned lane = 0; lane < active; lane++) {
        ids[lane] = (x | y << WORK_ITEM_BITS | z << 2 * WORK_ITEM_BITS) & ((1U << axes * WORK_ITEM_BITS) - 1);
        x = x + 1 < block[0] ? x + 1 : 0;
        y = x > 0 ? y : y + 1 < block[1] ? y + 1 : 0;
        z += x == 0 && y == 0;
    }
}

static uint32_t hardware_id(const struct machine *machine, unsigned wgp, unsigned simd, unsigned slot)
{
    unsigned array = wgp % machine_arrays(machine);
    return slot | simd << HW_ID_SIMD_SHIFT | wgp / machine_arrays(machine) << HW_ID_WGP_SHIFT |
           array / machine->shader_engines << HW_ID_ARRAY_SHIFT |
           array % machine->shader_engines << HW_ID_ENGINE_SHIFT;
}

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

static void start_workgroup(struct dispatcher *dispatcher, struct gpu *gpu, unsigned wgp, unsigned home)
{
    const struct launch *launch = dispatcher->launch;
    struct occupancy *occupancy = &dispatcher->occupancy[wgp];
    uint64_t *free_from = &dispatcher->engine_free_from[wgp % gpu->machine->shader_engines];
    struct workgroup *group =
        gpu_add_workgroup(gpu, dispatcher->started++, wgp, dispatcher->waves_per_workgroup);
    occupancy->workgroups[home]++;
    FOR_EACH_WAVE(wave, group) {
        wave->number = group->number * group->wave_count + (wave - group->waves);
        wave->simd = choose_simd(dispatcher, occupancy, home);
        wave->code = dispatcher->code;
        wave->statement = launch->kernel->first;
        wave->end = launch->program->statement_count;
        *free_from = MAX(*free_from, gpu->now);
        wave->cycle = *free_from + jitter_delay(&gpu->jitter, START_SPREAD);
        *free_from += gpu->machine->dispatch_interval;
        gpu_start_wave(gpu, group, wave, &launch->kernel->descriptor);

        wave_grow(&wave->registers, dispatcher->vgprs);
        set_registers(launch, wave);
        wave->registers.hardware_id =
            hardware_id(gpu->machine, wgp, wave->simd, occupancy->waves[wave->simd]++);
        struct trace_placement placement = {wave->number, group->number, wave->cu, wave->simd % SIMDS_PER_CU};
        wave->track = recorder_add_wave(dispatcher->recorder, launch->program, placement, NULL);
    }
    inquiry_admit(gpu->inquiry, group, dispatcher->clock_depth);
}

static bool try_wgp(struct dispatcher *dispatcher, struct gpu *gpu, unsigned wgp)
{
    const struct occupancy *occupancy = &dispatcher->occupancy[wgp];
    unsigned best = 0;
    for (unsigned home = 1; home < SIMDS_PER_WGP / dispatcher->simds_per_home; home++)
        best = vacancies(dispatcher, occupancy, home) > vacancies(dispatcher, occupancy, best) ? home : best;
    if (dispatcher->started == dispatcher->workgroups ||
        vacancies(dispatcher, occupancy, best) < dispatcher->waves_per_workgroup)
        return false;
    start_workgroup(dispatcher, gpu, wgp, best);
    return true;
}

void dispatcher_start(struct dispatcher *dispatcher, struct gpu *gpu, struct recorder *recorder)
{
    dispatcher->recorder = recorder;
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
            fits = try_wgp(dispatcher, gpu, order[i]);
}

void dispatcher_retire(struct dispatcher *dispatcher, struct gpu *gpu, struct gpu_wave *wave)
{
    unsigned wgp = wave->cu / CUS_PER_WGP;
    dispatcher->occupancy[wgp].waves[wave->simd]--;
    if (wave->group->live == 0) {
        dispatcher->occupancy[wgp].workgroups[wave->simd / dispatcher->simds_per_home]--;
        dispatcher->ended++;
        gpu_remove_workgroup(gpu, wave->group);
    }
    while (try_wgp(dispatcher, gpu, wgp))
        continue;
}
