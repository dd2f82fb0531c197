#include "sim/run/simulation.h"

#include "sim/run/observers/missing_waits.h"

struct past_observer {
    struct observer observer;
    struct memory_past *past;
};

static void save_past(struct observer *observer, const struct access_event *event)
{
    if (event->space == SPACE_GLOBAL)
        memory_past_save(((struct past_observer *)observer)->past, event->footprint);
}

void simulation_init(struct simulation *simulation, const struct run_plan *plan, struct dispatcher dispatcher,
                     struct run_log *log, const struct device_output *output)
{
    const struct launch *launch = &dispatcher.launch->launch;
    struct gpu *gpu = &simulation->gpu;
    code_reset_tallies(dispatcher.code);
    simulation->plan = plan;
    simulation->random = plan->seed ? g_rand_new_with_seed(plan->seed ^ plan->seed >> 32) : NULL;
    simulation->dispatcher = dispatcher;
    simulation->past = memory_past_new(launch->memory, !plan->launch.memory);
    gpu_init(gpu, &plan->machine, machine_wgps(&plan->machine), launch->memory,
             (struct jitter){simulation->random});
    gpu->holds = holds_for(plan->seed, simulation->random, dispatcher.workgroups);
    gpu->takes_long_way = plan->takes_long_way;
    gpu->is_untimed = plan->is_untimed;

    if (!simulation->past.was_untouched) {
        struct past_observer *saver =
            gpu_add_observer(gpu, sizeof *saver, &(struct observer_hooks){.write_issued = save_past});
        saver->past = &simulation->past;
    }
    serve_host_calls(gpu, log, output);
    observe_missing_waits(gpu, launch->kernel, log);
    simulation->pace = pace_new(gpu, &simulation->dispatcher, log, plan->limits);
}

void simulation_clear(struct simulation *simulation)
{
    gpu_clear(&simulation->gpu);
    dispatcher_clear(&simulation->dispatcher);
    memory_past_clear(&simulation->past);
    g_clear_pointer(&simulation->random, g_rand_free);
}

void simulation_replay(void *simulation, void (*attach)(struct gpu *gpu, void *data), void *data)
{
    struct simulation *original = simulation, replay;
    struct prepared_launch launch = *original->dispatcher.launch;
    launch.launch.memory = memory_fork(&original->past);
    struct run_plan plan = *original->plan;
    plan.launch.memory = NULL;
    plan.limits.max_instructions = original->gpu.instructions + 1;
    plan.limits.max_idle_seconds = 0;

    struct dispatcher dispatcher;
    dispatcher_init(&dispatcher, &launch, original->dispatcher.code,
                    &(struct problems){0}); /* It has fitted before. */
    dispatcher_narrow(&dispatcher, original->dispatcher.first, original->dispatcher.workgroups);

    g_autoptr(GPtrArray) findings = findings_new();
    g_autoptr(GString) printed = g_string_new(NULL);
    struct run_log log = {launch.launch.program, findings};
    struct device_output output = {printed, printed};
    simulation_init(&replay, &plan, dispatcher, &log, &output);
    attach(&replay.gpu, data);
    pace_run(&replay.pace);
    if (replay.pace.is_out_of_memory)
        g_ptr_array_add(original->pace.log->findings, finding_ref(findings->pdata[findings->len - 1]));
    simulation_clear(&replay);
    memory_free(launch.launch.memory);
}
