#include "sim/run/run.h"

#include "sim/run/callers.h"
#include "sim/run/liveness/deadlock.h"
#include "sim/run/observers/faults.h"
#include "sim/run/observers/gauges.h"
#include "sim/run/observers/tracing.h"
#include "sim/run/profile/bound.h"
#include "sim/run/races/races.h"
#include "sim/run/services/printf_buffer.h"
#include "sim/run/shares/shares.h"
#include "sim/run/simulation.h"
#include "sim/run/unwritten/unwritten.h"

/* So that a trace shows the waits that never ended. */
static void stall_to_the_end(struct gpu *gpu)
{
    FOR_EACH_RESIDENT_WAVE(wave, gpu)
        gpu->now =
            MAX(gpu->now, wave->cycle + (wave->state == WAVE_AT_BARRIER ? gpu->machine->barrier_latency : 0));
    FOR_EACH_RESIDENT_WAVE(wave, gpu)
        if (wave->state == WAVE_AT_BARRIER)
            gpu_stall(gpu, wave, STALL_BARRIER, gpu->now);
}

static void check_dumps(const struct launch *launch, GPtrArray *findings)
{
    for (unsigned i = 0; i < launch->argument_count; i++) {
        const struct region *region = memory_of_argument(launch->memory, i);
        if (!launch->arguments[i].is_dumped || !region)
            continue;
        uint32_t origin = memory_unknown_in(launch->memory, region->address, region->size);
        if (origin != NO_STATEMENT)
            g_ptr_array_add(
                findings,
                finding_new(
                    &rule_undecided, launch->program, origin, NULL,
                    "the dump of %s cannot be trusted: it depends on %s, which wavesim does not compute",
                    region->name, program_mnemonic(launch->program, origin)));
    }
}

static void note_endless_polls(const struct simulation *simulation, struct race_search *races,
                               struct run_result *result)
{
    FOR_EACH_RESIDENT_WAVE(wave, &simulation->gpu) {
        uint32_t poll = loop_watch_poll_of(simulation->pace.watch, wave);
        if (poll == NO_STATEMENT)
            continue;
        g_array_append_val(races->endless_polls, poll);
        if (wave_recent_load(wave, 0)->space == SPACE_GLOBAL)
            result->endless_poll = wave_recent_load(wave, 0)->address;
    }
}

struct access_teller {
    struct observer observer;
    const struct run_plan *plan;
};

static void tell_access(struct observer *observer, const struct access_event *event)
{
    const struct run_plan *plan = ((struct access_teller *)observer)->plan;
    for (unsigned i = 0; event->space == SPACE_GLOBAL && i < event->footprint->count; i++)
        plan->on_global_access(plan->context, event->statement, &event->operation->access,
                               event->footprint->extents[i]);
}

/* False if the launch has to be started again. */
static bool run_observed(struct simulation *simulation, bool may_start_again, struct run_log *log,
                         struct run_result *result)
{
    const struct run_plan *plan = simulation->plan;
    const struct dispatcher *dispatcher = &simulation->dispatcher;
    struct gpu *gpu = &simulation->gpu;
    struct race_search races;
    if (!plan->is_untimed)
        observe_costs(gpu, result->profile->waits);
    observe_faults(gpu, log, dispatcher->launch);
    races_begin(&races, gpu, dispatcher->launch, dispatcher->code, may_start_again, log);
    observe_unwritten(gpu, dispatcher->launch, log);
    if (log->recorder) {
        const struct launch_occupancy *occupancy = &result->profile->occupancy;
        recorder_expect_later(log->recorder, occupancy->workgroups,
                              dispatcher->workgroups - occupancy->workgroups);
        observe_for_trace(gpu, log->recorder);
        observe_for_gauges(gpu, occupancy->wgps, log->recorder);
    }
    if (plan->on_global_access) {
        struct access_teller *teller =
            gpu_add_observer(gpu, sizeof *teller, &(struct observer_hooks){.access_performed = tell_access});
        teller->plan = plan;
    }
    pace_run(&simulation->pace);
    if (races_abandon(&races))
        return false;

    stall_to_the_end(gpu);
    if (!plan->is_untimed)
        profile_take(result->profile, gpu, dispatcher);
    note_endless_polls(simulation, &races, result);
    races_conclude(&races, (struct replayer){simulation_replay, simulation}, log);
    NOTIFY(gpu, concluded);
    if (!deadlock_report(gpu, log))
        loop_watch_report(simulation->pace.watch, log, dispatcher->workgroups - dispatcher->started);
    check_dumps(&dispatcher->launch->launch, log->findings);
    result->findings_allowed =
        policy_apply(plan->policy ? plan->policy : &(const struct policy){0}, log->program, log->findings);
    unwritten_yield_to_races(log->findings);
    findings_name_callers(log, result->kernel, simulation);
    findings_sort(log->findings);
    return true;
}

static void gather_figures(const struct simulation *simulation, struct run_result *result)
{
    const struct gpu *gpu = &simulation->gpu;
    result->finished = simulation->dispatcher.ended == simulation->dispatcher.workgroups;
    result->has_met_a_limit = simulation->pace.has_met_a_limit;
    result->instructions = gpu->instructions;
    for (uint32_t i = result->kernel->first; i < result->kernel->end; i++)
        result->statements_run += simulation->dispatcher.code->by_statement[i] != NULL;
    result->cycles = result->profile->cycles;
}

static struct run_result *simulate(const struct run_plan *plan, const struct dispatcher *dispatcher,
                                   void (*attach)(struct gpu *gpu, void *data), void *data)
{
    const struct launch *launch = &dispatcher->launch->launch;
    struct run_result *result = g_new(struct run_result, 1);
    *result = (struct run_result){
        .program = launch->program,
        .kernel = launch->kernel,
        .machine = plan->machine,
        .grid = {launch->grid[0], launch->grid[1], launch->grid[2]},
        .block = {launch->block[0], launch->block[1], launch->block[2]},
        .larger_block = dispatcher->launch->larger_block,
        .seed = plan->seed,
        .schedules = 1,
        .shares = 1,
        .is_untimed = plan->is_untimed,
        .arguments_assumed = launch_assumes_arguments(launch),
        .waves = dispatcher->launch->workgroups * dispatcher->launch->waves_per_workgroup,
        .profile = profile_new(dispatcher),
        .findings = findings_new(),
        .output = {g_string_new(NULL), g_string_new(NULL)},
        .memory = launch->memory,
        .owns_memory = !plan->launch.memory,
    };
    struct run_log log = {launch->program, result->findings,
                          plan->trace ? recorder_new(plan->trace, TRACE_CYCLES) : NULL};
    struct simulation simulation;
    simulation_init(&simulation, plan, *dispatcher, &log, &result->output);
    if (attach)
        attach(&simulation.gpu, data);
    result->is_abandoned = !run_observed(&simulation, result->owns_memory && !attach, &log, result);
    gather_figures(&simulation, result);
    if (!result->owns_memory && !plan->is_untimed)
        hierarchy_leave(&simulation.gpu.hierarchy);
    if (log.recorder)
        result->trace = recorder_finish(
            log.recorder, *launch->kernel->title ? launch->kernel->title : launch->program->path,
            plan->machine.name, result->cycles, result->findings);
    if (result->trace && result->finished) {
        g_autofree char *bound = bound_of(result->profile).text;
        result->trace->bound = trace_keep(result->trace, span_of(bound));
    }
    simulation_clear(&simulation);
    return result;
}

static struct run_result *run_dispatched(const struct run_plan *plan, struct dispatcher *dispatcher)
{
    struct run_result *result = run_in_shares(plan, dispatcher, simulate);
    if (!result)
        return simulate(plan, dispatcher, NULL, NULL);
    dispatcher_clear(dispatcher);
    return result;
}

static struct run_result *attempt(const struct run_plan *plan, struct code *code, struct problems *problems)
{
    struct prepared_launch prepared;
    if (!launch_prepare(&prepared, &plan->launch, problems))
        return NULL;
    struct dispatcher dispatcher;
    if (dispatcher_init(&dispatcher, &prepared, code, problems))
        return run_dispatched(plan, &dispatcher);
    if (!plan->launch.memory)
        memory_free(prepared.launch.memory);
    return NULL;
}

static struct run_result *run_once(const struct run_plan *plan, struct problems *problems)
{
    struct code code;
    if (!plan->code)
        code_init(&code, plan->launch.program, plan->launch.kernel, &plan->machine);
    struct run_result *result;
    while ((result = attempt(plan, plan->code ? plan->code : &code, problems)) && result->is_abandoned)
        run_result_free(result);
    if (result)
        printf_buffer_drain(result->program, result->memory, &result->output);
    if (!plan->code)
        code_clear(&code);
    return result;
}

struct run_result *run_launch(const struct run_plan *given, struct problems *problems)
{
    const struct program *program = given->launch.program;
    if (!target_is_gfx12(program->target)) {
        problems_add(problems, program->path,
                     "this is %s code, and only gfx1200, gfx1201, gfx1250 and gfx1251 can be run; "
                     "`wavesim check` takes every target",
                     program->target->name);
        return NULL;
    }
    if (given->machine.system != machine_for_target(program->target).system) {
        problems_add(problems, program->path, "this is %s code, which the machine '%s' does not run",
                     program->target->name, given->machine.name);
        return NULL;
    }
    struct run_plan plan = *given;
    struct run_result *result = run_once(&plan, problems);
    struct trace_selection selection = plan.trace ? *plan.trace : (struct trace_selection){0};
    if (result && result->trace && result->owns_memory &&
        trace_selection_refocus(&selection, result->trace)) {
        run_result_free(result);
        plan.trace = &selection;
        result = run_once(&plan, problems);
    }
    return result;
}
