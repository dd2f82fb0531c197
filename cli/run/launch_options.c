#include "cli/run/launch_options.h"

#include "base/input_bytes.h"
#include "base/large_pages.h"
#include "cli/cli.h"
#include "cli/progress.h"
#include "cli/run/argument_spec.h"
#include "cli/run/host_memory.h"
#include "cli/run/kernel_choice.h"
#include "isa/vgpr_banks.h"
#include "sim/lower/expand.h"
#include "sim/run/seeds.h"
#include "sim/slack/savings.h"

#include <inttypes.h>

enum { LARGE_GRID = 64 };

void launch_options_init(struct launch_options *options)
{
    *options = (struct launch_options){
        .entries =
            {
                {"kernel", 0, 0, G_OPTION_ARG_FILENAME, &options->kernel,
                 "The kernel to run, if the file has several", "NAME"},
                {"grid", 0, 0, G_OPTION_ARG_FILENAME, &options->grid, "Workgroups (default: 1)", "X[,Y[,Z]]"},
                {"block", 0, 0, G_OPTION_ARG_FILENAME, &options->block,
                 "Work-items in a workgroup (default: what the kernel requires, else two waves)",
                 "X[,Y[,Z]]"},
                {"arg", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->argument_texts,
                 "The next argument: u32:7, i32:-1, u64:0x10, f32:0.5, buffer:BYTES, buffer:@FILE, "
                 "local:BYTES, bytes:@FILE",
                 "SPEC"},
                {"lds", 0, 0, G_OPTION_ARG_FILENAME, &options->lds, "Dynamic LDS for each workgroup",
                 "BYTES"},
                {"cluster", 0, 0, G_OPTION_ARG_FILENAME, &options->cluster,
                 "Workgroups in a cluster, on gfx1250 (default: what the kernel states)", "X[,Y[,Z]]"},
            },
        .arguments = g_array_new(FALSE, FALSE, sizeof(struct argument)),
    };
    schedule_options_init(&options->schedule);
    input_flags_init(&options->input);
    policy_flags_init(&options->policy);
}

void launch_options_clear(struct launch_options *options)
{
    input_flags_clear(&options->input);
    schedule_options_clear(&options->schedule);
    char *texts[] = {options->kernel, options->grid, options->block, options->lds, options->cluster};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(options->argument_texts);
    policy_flags_clear(&options->policy);
    for (unsigned i = 0; i < options->arguments->len; i++)
        g_bytes_unref(g_array_index(options->arguments, struct argument, i).bytes);
    g_array_unref(options->arguments);
    g_clear_pointer(&options->file, launch_file_free);
    g_clear_pointer(&options->program, program_free);
}

bool launch_options_are_given(const struct launch_options *options)
{
    return options->kernel || options->grid || options->block || options->lds || options->cluster ||
           options->argument_texts;
}

static bool parse_sides(const char *option, const char *text, uint32_t sides[3])
{
    if (!text)
        return true;
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    bool is_good = parts[0] && g_strv_length(parts) <= 3;
    for (unsigned axis = 0; is_good && parts[axis]; axis++) {
        uint64_t side = 0;
        is_good = span_number(span_of(g_strstrip(parts[axis])), UINT32_MAX, &side) && side > 0;
        sides[axis] = side;
    }
    return is_good || !cli_fail("%s takes X, X,Y or X,Y,Z, each at least 1, not '%s'", option, text);
}

static bool parse_sizes(const struct launch_options *options, struct launch *launch)
{
    uint64_t lds = 0;
    if (options->lds && !parse_bytes(options->lds, MAX_WORKGROUP_LDS_OF_ANY, &lds))
        return !cli_fail("--lds takes a number of bytes up to %d, not '%s'", MAX_WORKGROUP_LDS_OF_ANY,
                         options->lds);
    launch->dynamic_lds = lds;
    return parse_sides("--grid", options->grid, launch->grid) &&
           parse_sides("--cluster", options->cluster, launch->cluster) &&
           parse_sides("--block", options->block, launch->block);
}

static bool parse_arguments(struct launch_options *options, struct launch *launch)
{
    /* Those of an earlier run are kept. */
    for (char **texts = options->argument_texts; texts && texts[options->arguments->len];) {
        struct argument argument;
        if (!argument_parse(texts[options->arguments->len], &argument))
            return false;
        g_array_append_val(options->arguments, argument);
    }
    struct argument *arguments = (struct argument *)options->arguments->data;
    for (unsigned i = 0; i < options->dumped_count; i++) {
        uint64_t index = options->dumped[i];
        if (index >= options->arguments->len || arguments[index].kind != ARGUMENT_BUFFER)
            return !cli_fail("--dump %" PRIu64
                             ": that argument was not given as a buffer with --arg; they count from 0",
                             index);
        arguments[index].is_dumped = true;
    }
    launch->arguments = arguments;
    launch->argument_count = options->arguments->len;
    return true;
}

static void show_progress(const struct run_progress *progress, void *context)
{
    progress_update(context, "%u of %u workgroups done, %" PRIu64 " instructions", progress->workgroups_done,
                    progress->workgroups, progress->instructions);
}

static struct run_result *run_one(const struct launch_options *options, const struct launch *launch,
                                  const struct trace_selection *trace)
{
    host_memory_exit_when_exhausted();
    const struct schedule_options *schedule = &options->schedule;
    struct progress progress = progress_start();
    struct run_plan plan = {*launch,
                            machine_for_target(launch->program->target),
                            .seed = schedule->seed,
                            .takes_long_way = schedule->no_shortcuts,
                            .is_untimed = options->untimed,
                            .limits = schedule->limits,
                            .policy = &options->policy.policy,
                            .trace = trace,
                            .threads = options->threads ? options->threads : g_get_num_processors()};
    plan.limits.max_bytes = host_memory_bytes() / 8 * 7;
    plan.limits.on_progress = show_progress;
    plan.limits.context = &progress;

    /* The state of thousands of waves outgrows what the host's TLB covers in small pages. */
    if ((double)launch->grid[0] * MAX(launch->grid[1], 1) * MAX(launch->grid[2], 1) >= LARGE_GRID)
        heap_expect(HEAP_FOR_LARGE_INPUT);
    struct problems problems = {0};
    struct run_result *result = NULL;
    if (!schedule->machine || machine_load(schedule->machine, &plan.machine, &problems)) {
        g_autoptr(GArray) slack = options->slack ? slack_savings(&plan, 0) : NULL;
        result = schedule->schedules ? run_seeds(&plan, schedule->schedules, &problems)
                                     : run_launch(&plan, &problems);
        if (result)
            result->profile->slack = g_steal_pointer(&slack);
    }
    progress_hide(&progress);
    cli_report_problems(&problems);
    return result;
}

/* A pipe can be read only once, and is taken for a program. */
bool launch_options_open_file(struct launch_options *options, const char *path)
{
    g_clear_pointer(&options->file, launch_file_free);
    g_autoptr(GBytes) bytes = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? file_read(path, NULL) : NULL;
    if (!bytes || !launch_file_recognises(bytes))
        return true;
    if (launch_options_are_given(options))
        return !cli_fail("%s is a launch file, which takes the place of --kernel, --grid, --block, "
                         "--cluster, --lds and --arg",
                         path);
    struct problems problems = {0};
    options->file = launch_file_parse(path, bytes, &problems);
    return !cli_report_problems(&problems);
}

bool launch_options_read_program(struct launch_options *options, const char *path)
{
    bool has_run = options->program || options->given;
    g_clear_pointer(&options->file, launch_file_free);
    program_free(options->program);
    options->program = g_steal_pointer(&options->given);
    if (!(has_run || input_flags_finish(&options->input)) || !policy_flags_finish(&options->policy) ||
        !launch_options_open_file(options, path))
        return false;
    struct problems problems = {0};
    if (options->program)
        input_demangle(options->program, &options->input.options);
    else
        options->program =
            input_read_one(options->file ? launch_file_program(options->file) : path,
                           options->file ? launch_file_first_kernel(options->file) : options->kernel,
                           &options->input.options, &problems);
    if (cli_report_problems(&problems))
        return false;
    program_expand_fences(options->program);
    program_resolve_banks(options->program);
    return true;
}

static unsigned count_kernels(const struct program *program)
{
    unsigned count = 0;
    for (unsigned i = 0; i < program->functions->len; i++)
        count += program_function(program, i)->is_kernel;
    return count;
}

/* Of a launch file, the launch is the last. */
static bool read_launch(struct launch_options *options, const char *path, struct launch *launch)
{
    if (!schedule_options_finish(&options->schedule) || !parse_sizes(options, launch) ||
        !parse_arguments(options, launch) || !launch_options_read_program(options, path))
        return false;
    if (!options->file) {
        if (!options->program->is_fixed)
            program_relocate(options->program, PROGRAM_ADDRESS);
        /* The user may have to be shown them. */
        if (count_kernels(options->program) > 1 && !options->kernel)
            input_demangle(options->program, &options->input.options);
        launch->program = options->program;
        launch->kernel = kernel_choose(launch->program, options->kernel);
        return launch->kernel != NULL;
    }
    struct problems problems = {0};
    input_demangle(options->program, &options->input.options);
    bool is_bound = launch_file_bind(options->file, options->program, kernel_choose, &problems);
    if (cli_report_problems(&problems) || !is_bound)
        return false;
    *launch = launch_file_launch(options->file, launch_file_count(options->file) - 1);
    return true;
}

/* False if one cannot be run, or with its result in `stopped`, if one does not finish. */
static bool run_earlier_launches(const struct launch_options *options, struct run_result **stopped)
{
    for (unsigned i = 0; options->file && i + 1 < launch_file_count(options->file); i++) {
        struct launch launch = launch_file_launch(options->file, i);
        struct run_result *result = run_one(options, &launch, NULL);
        if (result && !result->finished && options->take_earlier) {
            *stopped = result;
            return false;
        }
        bool has_finished = result && result->finished;
        if (result && options->take_earlier)
            options->take_earlier(result, options->context);
        else if (result && !has_finished)
            cli_fail("launch %u does not finish; `wavesim run` says why", i);
        g_clear_pointer(&result, run_result_free);
        if (!has_finished)
            return false;
    }
    return true;
}

bool launch_options_read(struct launch_options *options, const char *path, struct launch *launch)
{
    g_assert(!options->take_earlier);
    return read_launch(options, path, launch) && run_earlier_launches(options, NULL);
}

struct run_result *launch_options_run(struct launch_options *options, const char *path,
                                      const struct trace_selection *trace)
{
    struct launch launch = {0};
    struct run_result *stopped = NULL;
    return read_launch(options, path, &launch) && run_earlier_launches(options, &stopped)
               ? run_one(options, &launch, trace)
               : stopped;
}
