#include "sim/run/run.h"

#include "sim/findings/rules.h"
#include "sim/run/inquiry.h"
#include "sim/run/launch/arguments.h"
#include "sim/run/liveness/pace.h"
#include "sim/run/machine/dispatch.h"

enum { MAX_GRID_YZ = 0xffff, DEFAULT_WAVES = 2 };

static bool has_barrier(const struct launch *launch)
{
    for (uint32_t i = launch->kernel->first; i < launch->kernel->end; i++) {
        enum action action = launch->program->statements[i].instruction->opcode->action;
        if (action == ACTION_BARRIER_SIGNAL || action == ACTION_BARRIER_WAIT)
            return true;
    }
    return false;
}

/* Two waves are the fewest that can race. A snippet need not have been written for more than one. */
static void choose_block(struct launch *launch, const struct kernel_metadata *metadata)
{
    if (metadata && metadata->required_workgroup_size[0]) {
        memcpy(launch->block, metadata->required_workgroup_size, sizeof launch->block);
        return;
    }
    unsigned lanes = launch->kernel->wave64 ? MAX_LANES : MAX_LANES / 2;
    launch->block[0] = metadata || has_barrier(launch) ? DEFAULT_WAVES * lanes : lanes;
    if (metadata && metadata->max_workgroup_size)
        launch->block[0] = MIN(launch->block[0], metadata->max_workgroup_size);
}

/* Saturates far above every limit. */
static uint64_t volume(const uint32_t sides[3])
{
    return MIN((uint64_t)sides[0] * sides[1], UINT32_MAX) * sides[2];
}

static bool settle_geometry(struct launch *launch, const struct kernel_metadata *metadata,
                            struct problems *problems)
{
    if (!launch->block[0])
        choose_block(launch, metadata);
    for (unsigned axis = 0; axis < 3; axis++) {
        launch->grid[axis] = MAX(launch->grid[axis], 1);
        launch->block[axis] = MAX(launch->block[axis], 1);
    }
    const char *path = launch->program->path, *title = launch->kernel->title;
    const uint32_t *required =
        metadata && metadata->required_workgroup_size[0] ? metadata->required_workgroup_size : NULL;
    unsigned most = metadata && metadata->max_workgroup_size
                        ? MIN(metadata->max_workgroup_size, MAX_WORKGROUP_SIZE)
                        : MAX_WORKGROUP_SIZE;
    unsigned lanes = launch->kernel->wave64 ? MAX_LANES : MAX_LANES / 2;
    unsigned problems_before = problems->count;
    if (required && memcmp(required, launch->block, sizeof launch->block) != 0)
        problems_add(problems, path, "%s requires --block %u,%u,%u", title, required[0], required[1],
                     required[2]);
    else if (volume(launch->block) > most)
        problems_add(problems, path, "a workgroup of this kernel may have at most %u work-items", most);
    else if (launch->grid[1] > MAX_GRID_YZ || launch->grid[2] > MAX_GRID_YZ)
        problems_add(problems, path, "a grid may have at most %d workgroups in Y and in Z", MAX_GRID_YZ);
    else if (volume(launch->grid) > MAX_LAUNCH_WAVES / ((volume(launch->block) + lanes - 1) / lanes))
        problems_add(problems, path,
                     "a launch may have at most %d waves; --grid counts workgroups, not work-items",
                     MAX_LAUNCH_WAVES);
    return problems->count == problems_before;
}

static void run_to_end(struct gpu *gpu, struct dispatcher *dispatcher, const struct kernel_metadata *metadata)
{
    pace_run(gpu, dispatcher, metadata);
    gpu->inquiry->workgroups_unstarted = dispatcher->workgroups - dispatcher->started;
    /* So that a trace shows the waits that never ended. */
    for (const GList *link = gpu->workgroups.head; link; link = link->next)
        FOR_EACH_WAVE(wave, (struct workgroup *)link->data)
            gpu->now = MAX(
                gpu->now, wave->cycle + (wave->state == WAVE_AT_BARRIER ? gpu->machine->barrier_latency : 0));
    for (const GList *link = gpu->workgroups.head; link; link = link->next)
        FOR_EACH_WAVE(wave, (struct workgroup *)link->data)
            if (wave->state == WAVE_AT_BARRIER)
                gpu_stall(gpu, wave, STALL_BARRIER, gpu->now);
}

static void check_dumps(const struct gpu *gpu, const struct launch *launch)
{
    for (unsigned i = 0; i < launch->argument_count; i++) {
        const struct region *region = memory_of_argument(gpu->hierarchy.memory, i);
        if (!launch->arguments[i].is_dumped || !region)
            continue;
        uint32_t origin =
            MIN(gpu->clobbered_by, unknown_words_in(&gpu->unknown_memory, region->address, region->size));
        if (origin != NO_STATEMENT)
            g_ptr_array_add(
                gpu->inquiry->findings,
                finding_new(
                    &rule_undecided, launch->program, origin, NULL,
                    "the dump of %s cannot be trusted: it depends on %s, which wavesim does not compute",
                    region->name, launch->program->statements[origin].instruction->opcode->name));
    }
}

static int compare_costs(const void *left, const void *right)
{
    const struct wait_cost *a = left, *b = right;
    return (a->cycles < b->cycles) - (a->cycles > b->cycles);
}

static void gather_figures(const struct gpu *gpu, const struct launch *launch, struct run_result *result)
{
    result->cycles = gpu->now;
    result->instructions = gpu->instructions;
    memcpy(result->stalls, gpu->stalls, sizeof result->stalls);
    memcpy(result->caches, gpu->hierarchy.uses, sizeof result->caches);
    result->lds_accesses = gpu->lds_accesses;
    result->lds_conflict_cycles = gpu->lds_conflict_cycles;
    for (uint32_t i = launch->kernel->first; i < launch->kernel->end; i++)
        result->statements_run += gpu->inquiry->code->by_statement[i] != NULL;

    result->waits = g_array_new(FALSE, FALSE, sizeof(struct wait_cost));
    for (uint32_t i = 0; i < launch->program->statement_count; i++) {
        struct wait_cost cost = gpu->inquiry->waits[i].cost;
        cost.statement = i;
        if (cost.executions > 0)
            g_array_append_val(result->waits, cost);
    }
    g_array_sort(result->waits, compare_costs);
}

static struct run_result *simulate(const struct launch *launch, const struct kernel_metadata *metadata,
                                   const struct launch_layout *layout, struct dispatcher *dispatcher)
{
    struct run_result *result = g_new(struct run_result, 1);
    *result = (struct run_result){
        .program = launch->program,
        .kernel = launch->kernel,
        .machine = launch->machine,
        .grid = {launch->grid[0], launch->grid[1], launch->grid[2]},
        .block = {launch->block[0], launch->block[1], launch->block[2]},
        .seed = launch->seed,
        .arguments_assumed = launch->argument_count == 0,
        .waves = dispatcher->workgroups * dispatcher->waves_per_workgroup,
        .memory = layout->memory,
    };
    struct recorder *recorder = launch->trace ? recorder_new(launch->trace, TRACE_CYCLES) : NULL;
    struct inquiry inquiry;
    inquiry_init(&inquiry, dispatcher->code, dispatcher->waves_per_workgroup,
                 launch->kernel->descriptor.field[DESCRIPTOR_WGP_MODE], recorder);
    inquiry.detector.conflicts.values_assumed = layout->values_assumed;
    g_autoptr(GRand) random = launch->seed ? g_rand_new_with_seed(launch->seed ^ launch->seed >> 32) : NULL;
    struct gpu gpu;
    gpu_init(&gpu, &launch->machine, machine_wgps(&launch->machine), layout->memory, (struct jitter){random});
    gpu.inquiry = &inquiry;
    gpu.lds_limit = layout->lds_limit;

    dispatcher_start(dispatcher, &gpu, recorder);
    run_to_end(&gpu, dispatcher, metadata);
    inquiry_conclude(&gpu);
    check_dumps(&gpu, launch);
    policy_apply(launch->policy ? launch->policy : &(const struct policy){0}, launch->program,
                 inquiry.findings);
    findings_sort(inquiry.findings);

    result->finished = dispatcher->ended == dispatcher->workgroups;
    result->findings = g_ptr_array_ref(inquiry.findings);
    gather_figures(&gpu, launch, result);
    if (recorder)
        result->trace =
            recorder_finish(recorder, *launch->kernel->title ? launch->kernel->title : launch->program->path,
                            launch->machine.name, result->cycles, result->findings);
    gpu_clear(&gpu);
    inquiry_clear(&inquiry);
    return result;
}

static struct run_result *run_once(const struct launch *launch, const struct kernel_metadata *metadata,
                                   struct problems *problems)
{
    struct launch_layout layout;
    if (!arguments_lay_out(launch, metadata, &layout, problems))
        return NULL;
    struct code code;
    code_init(&code, launch->program, launch->kernel, &launch->machine);
    struct dispatcher dispatcher;
    struct run_result *result = NULL;
    if (dispatcher_init(&dispatcher, launch, &code, layout.lds_allocated, problems))
        result = simulate(launch, metadata, &layout, &dispatcher);
    else
        memory_free(layout.memory);
    dispatcher_clear(&dispatcher);
    code_clear(&code);
    return result;
}

struct run_result *run_launch(const struct launch *given, struct problems *problems)
{
    if (given->program->target->family != FAMILY_GFX120X) {
        problems_add(
            problems, given->program->path,
            "this is %s code, and only gfx1200 and gfx1201 can be run; `wavesim check` takes every target",
            given->program->target->name);
        return NULL;
    }
    struct launch launch = *given;
    unsigned problems_before = problems->count;
    struct kernel_metadata *metadata = kernel_metadata_read(launch.program, launch.kernel, problems);
    struct run_result *result = NULL;
    if (problems->count == problems_before && settle_geometry(&launch, metadata, problems))
        result = run_once(&launch, metadata, problems);

    struct trace_selection selection = launch.trace ? *launch.trace : (struct trace_selection){0};
    if (result && result->trace && trace_selection_refocus(&selection, result->trace)) {
        run_result_free(result);
        launch.trace = &selection;
        result = run_once(&launch, metadata, problems);
    }
    g_clear_pointer(&metadata, kernel_metadata_free);
    return result;
}

void run_result_free(struct run_result *result)
{
    g_array_unref(result->waits);
    g_ptr_array_unref(result->findings);
    g_clear_pointer(&result->trace, trace_free);
    memory_free(result->memory);
    g_free(result);
}

void run_result_write_buffer(const struct run_result *result, unsigned argument, FILE *stream)
{
    memory_save(result->memory, memory_of_argument(result->memory, argument), stream);
}
