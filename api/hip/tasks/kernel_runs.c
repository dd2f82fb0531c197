#include "api/hip/tasks/kernel_runs.h"

#include "api/hip/allocations.h"
#include "api/hip/reports.h"
#include "api/hip/tasks/host_guard.h"
#include "api/hip/tasks/stream_races.h"
#include "base/rounding.h"
#include "isa/selection.h"
#include "sim/findings/rules.h"
#include "sim/launch_file/writing.h"
#include "sim/run/machine/dispatch.h"
#include "sim/run/report.h"
#include "sim/run/seeds.h"
#include "sim/slack/savings.h"
#include "traces/timeline/chrome.h"
#include "traces/timeline/shift.h"

#include <fcntl.h>
#include <fenv.h>
#include <unistd.h>

struct numbered_run {
    const struct task_run *run;
    uint32_t task;
};

static void note_access(void *context, uint32_t statement, const struct access_form *form,
                        struct extent extent)
{
    const struct numbered_run *self = context;
    bool is_shared = form->kind == ACCESS_ATOMIC || form->scope >= SCOPE_DEV;
    struct stream_access access = {(is_shared ? STREAM_SHARED_READ : STREAM_READ) |
                                       (form->kind == ACCESS_LOAD ? STREAM_READ : STREAM_WRITE),
                                   self->task, statement};
    if (address_is_in_launch_areas(extent.start))
        return;
    task_access(self->run, extent.start, extent.end, access);
    if (form->kind != ACCESS_LOAD && form->scope == SCOPE_SYS)
        host_guard_note_signal();
    else if (form->kind != ACCESS_LOAD)
        host_guard_note(extent, true);
}

static struct code *code_of(struct hip_kernel *kernel)
{
    if (!kernel->code.program)
        code_init(&kernel->code, kernel->program, kernel->function, device_machine());
    return &kernel->code;
}

unsigned kernel_occupancy(struct hip_kernel *kernel, unsigned work_items, size_t dynamic_lds)
{
    const uint32_t *field = kernel->function->descriptor.field;
    unsigned lanes = kernel_lanes(kernel->function);
    uint32_t most_lds = target_workgroup_lds(device_target());
    if (dynamic_lds > most_lds - MIN(field[DESCRIPTOR_LDS_SIZE], most_lds))
        return 0;
    struct prepared_launch launch = {
        .layout.lds_allocated = field[DESCRIPTOR_LDS_SIZE] + dynamic_lds,
        .waves_per_workgroup = divide_up(work_items, lanes),
        .vgprs = CLAMP(field[DESCRIPTOR_VGPRS], 1, target_vgprs(device_target())),
        .wgp_mode = field[DESCRIPTOR_WGP_MODE],
    };
    struct dispatcher dispatcher;
    struct problems problems = {0};
    bool fits = dispatcher_init(&dispatcher, &launch, code_of(kernel), &problems);
    unsigned most = workgroups_per_wgp(&dispatcher);
    dispatcher_clear(&dispatcher);
    problems_clear(&problems);
    return fits ? most : 0;
}

static bool is_judged(const struct hip_kernel *kernel)
{
    char **name = runtime.settings.kernels;
    while (name && *name && !function_is_called(kernel->function, *name))
        name++;
    return !name || *name;
}

static void introduce(struct hip_kernel *kernel)
{
    g_autofree char *whole = g_strconcat(kernel->program->path, "\n", kernel->function->name, NULL);
    kernel->key = g_compute_checksum_for_string(G_CHECKSUM_MD5, whole, -1);
    g_autoptr(GPtrArray) none = findings_new();
    struct verdict verdict = verdict_new(kernel->program, kernel->function, none);
    require_journal(journal_add_kernel(runtime.journal, kernel->key, &verdict));
    verdict_clear(&verdict);
}

/* A kernel's profile is that of its longest launch. Launches that are much alike are not each written. */
static void tell_profile(struct hip_kernel *kernel, const struct run_result *result)
{
    enum { LEAST_GAIN = 16 };
    if (result->is_untimed || !result->finished || result->cycles < kernel->cycles_to_beat)
        return;
    kernel->cycles_to_beat = result->cycles + result->cycles / LEAST_GAIN + 1;
    g_autoptr(GString) text = g_string_new(NULL), nothing = g_string_new(NULL);
    struct run_result silent = *result; /* The program has had what it printed. */
    silent.output = (struct device_output){nothing, nothing};
    unsigned listing = runtime.settings.all_costs ? LIST_ALL_COSTS : 0;
    run_report_text(&silent, listing, text);
    require_journal(
        journal_add_profile(runtime.journal, kernel->key, text->str, run_report_json(&silent, listing)));
}

static void tell_result(const struct hip_task *task, const struct run_result *result, bool is_wanted)
{
    struct hip_kernel *kernel = task->kernel;
    /* A launch that was stopped spoils the rest, whichever kernels were asked for. */
    if (!is_wanted && result->finished)
        return;
    if (!kernel->key)
        introduce(kernel);
    uint64_t cycles = result->is_untimed ? 0 : result->cycles;
    require_journal(journal_add_launch(runtime.journal, kernel->key, cycles, result->instructions));
    tell_profile(kernel, result);
    for (unsigned i = 0; i < result->findings->len; i++) {
        struct finding *finding = result->findings->pdata[i];
        if (!is_news("%s %s %u", kernel->key, finding->rule->name, finding->place.statement))
            continue;
        g_autofree char *shape = launch_shape_words(&task->shape);
        finding_add_note_in_source(finding, task->site->place, "in the launch made here, of %s", shape);
        require_journal(journal_add_finding(runtime.journal, kernel->key, finding));
    }
}

/* The host, or another stream, might have ended the poll with work that is asked for later. */
static void doubt_endless_poll(const struct task_run *run, struct run_result *result)
{
    const struct allocation *polled = allocation_holding(GSIZE_TO_POINTER(result->endless_poll));
    if (!polled || (allocation_is_on_device(polled) && !run->may_overlap))
        return;
    for (unsigned i = 0; i < result->findings->len; i++) {
        struct finding *finding = result->findings->pdata[i];
        if (finding->rule != &rule_endless_loop)
            continue;
        finding->severity = SEVERITY_UNDECIDED;
        finding_add_note(
            finding, result->program, finding->place.statement,
            "it may be waiting for the host or another stream, which wavesim does not run beside it");
    }
}

static void print(const GString *text, FILE *stream)
{
    if (text->len && fwrite(text->str, 1, text->len, stream))
        fflush(stream);
}

/* Of all processes, the first that comes to the chosen launch has it. */
static bool claim_chosen_launch(void)
{
    static uint64_t launches;
    if (launches++ != runtime.settings.chosen_launch ||
        !(runtime.settings.trace || runtime.settings.launch_file))
        return false;
    g_autofree char *claim = g_strconcat(runtime.settings.journal, CLAIM_SUFFIX, NULL);
    int descriptor = open(claim, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
    return descriptor >= 0 && close(descriptor) == 0;
}

/* `wavesim exec` adds the rest of the process's work to it when that is known. */
static void save_trace(const struct task_run *run, struct trace *trace, struct timed_task *timed,
                       struct problems *problems)
{
    g_autofree char *claim = g_strconcat(runtime.settings.journal, CLAIM_SUFFIX, NULL);
    g_autoptr(GError) error = NULL;
    trace_shift(trace, task_run_cycle(run) - MIN(task_run_cycle(run), trace->run_end));
    timed->is_traced = trace_save(trace, claim, &error);
    timed->trace_rows = trace->rows->len;
    if (error)
        problems_add(problems, claim, "%s", error->message);
}

static struct launch launch_of(const struct hip_task *task)
{
    const struct launch_shape *shape = &task->shape;
    return (struct launch){
        .program = task->kernel->program,
        .kernel = task->kernel->function,
        .grid = {shape->grid.x, shape->grid.y, shape->grid.z},
        .block = {shape->block.x, shape->block.y, shape->block.z},
        .cluster = {shape->cluster.x, shape->cluster.y, shape->cluster.z},
        .arguments = (const struct argument *)task->arguments->data,
        .argument_count = task->arguments->len,
        .dynamic_lds = shape->lds_bytes,
        .memory = runtime.memory,
        .metadata = task->kernel->metadata,
        .is_exact = true,
        .has_no_grid_sync = !shape->is_cooperative,
    };
}

/* The simulator computes with the host's arithmetic, which the program may have set to flush or round. */
static struct run_result *run_in_default_modes(const struct run_plan *plan, const struct hip_kernel *judged,
                                               struct problems *problems)
{
    fenv_t modes;
    fegetenv(&modes);
    fesetenv(FE_DFL_ENV);
    g_autoptr(GArray) slack =
        judged && runtime.settings.slack ? slack_savings(plan, judged->cycles_to_beat) : NULL;
    uint32_t schedules = judged ? runtime.settings.schedules : 0;
    struct run_result *result = schedules ? run_seeds(plan, schedules, problems) : run_launch(plan, problems);
    if (result)
        result->profile->slack = g_steal_pointer(&slack);
    fesetenv(&modes);
    return result;
}

/* Programs divide by the time between events, so an untimed launch takes the least that it could. */
static uint64_t nanoseconds_of(const struct run_result *result)
{
    const struct machine *machine = &result->machine;
    uint64_t cycles =
        result->is_untimed ? result->instructions / (machine_wgps(machine) * SIMDS_PER_WGP) : result->cycles;
    return machine->launch_nanoseconds + cycles * 1000 / machine->clock_mhz + 1;
}

void kernel_perform(const struct task_run *run, struct timed_task *timed)
{
    const struct hip_task *task = run->task;
    bool is_wanted = is_judged(task->kernel), is_chosen = is_wanted && claim_chosen_launch();
    static const struct trace_selection usual;
    struct run_plan plan = {
        .launch = launch_of(task),
        .machine = *device_machine(),
        .seed = runtime.settings.seed,
        .is_untimed = !runtime.settings.timed,
        .limits = {.max_instructions = runtime.settings.max_instructions,
                   .max_idle_seconds = runtime.settings.max_idle_seconds},
        .takes_long_way = runtime.settings.no_shortcuts,
        .policy = &runtime.policy,
        .trace = is_chosen && runtime.settings.trace ? &usual : NULL,
        .code = code_of(task->kernel),
        .threads = g_get_num_processors(),
        .on_global_access = note_access,
        .context = &(struct numbered_run){run, task_number(run)},
    };
    struct problems problems = {0};
    if (is_chosen && runtime.settings.launch_file)
        launch_file_save(runtime.settings.launch_file, &plan.launch, task->kernel->code_object, &problems);
    tell_problems(&problems);
    struct run_result *result = run_in_default_modes(&plan, is_wanted ? task->kernel : NULL, &problems);
    if (!result || !result->finished)
        runtime.failure = HIP_LAUNCH_FAILURE;
    if (result) {
        print(result->output.standard, stdout);
        print(result->output.error, stderr);
        doubt_endless_poll(run, result);
        tell_result(task, result, is_wanted);
        timeline_spend(run->timeline, nanoseconds_of(result));
        if (result->trace)
            save_trace(run, result->trace, timed, &problems);
        run_result_free(result);
    }
    tell_problems(&problems);
}
