#include "base/output_file.h"
#include "cli/cli.h"
#include "cli/reporter.h"
#include "cli/run/argument_spec.h"
#include "cli/run/kernel_choice.h"
#include "cli/run/launch_options.h"
#include "cli/trace_options.h"
#include "sim/launch_file/writing.h"
#include "sim/run/report.h"

struct run_options {
    struct launch_options launch;
    struct trace_options trace;
    struct report_flags reporter;
    char **dumps;
    int jobs;
    gboolean all_waits, all_costs, print_machine, print_launch, list;

    /* Of the launches so far. */
    GString *figures;
    cJSON *launches;
};

static bool parse_dumps(struct run_options *options)
{
    struct launch_options *launch = &options->launch;
    launch->dumped = g_new(uint64_t, options->dumps ? g_strv_length(options->dumps) : 0);
    for (char **dump = options->dumps; dump && *dump; dump++) {
        const char *equals = strchr(*dump, '=');
        g_autofree char *index = g_strndup(*dump, equals ? equals - *dump : 0);
        if (!equals || !equals[1] ||
            !span_number(span_of(index), UINT64_MAX, &launch->dumped[launch->dumped_count++]))
            return !cli_fail("--dump takes INDEX=FILE, not '%s'", *dump);
        if (!cli_may_write("--dump", equals + 1))
            return false;
    }
    return true;
}

static bool parse_schedules(struct run_options *options)
{
    if (options->jobs < 0)
        return !cli_fail("-j takes a number of threads, not %d", options->jobs);
    const char *timed = options->trace.path     ? "--trace"
                        : options->all_waits    ? "--all-waits"
                        : options->all_costs    ? "--all-costs"
                        : options->launch.slack ? "--slack"
                                                : NULL;
    if (options->launch.untimed && timed)
        return !cli_fail("%s needs timing; leave out --untimed", timed);
    options->launch.threads = options->jobs;
    return true;
}

static bool write_dumps(const struct run_options *options, const struct run_result *result)
{
    for (unsigned i = 0; i < options->launch.dumped_count; i++) {
        g_autoptr(GError) error = NULL;
        struct output_file file;
        if (output_file_open(&file, strchr(options->dumps[i], '=') + 1, &error)) {
            run_result_write_buffer(result, options->launch.dumped[i], file.stream);
            output_file_commit(&file, &error);
        }
        if (error)
            return !cli_fail("%s", error->message);
    }
    return true;
}

static void report_launch(const struct run_result *result, void *context)
{
    struct run_options *options = context;
    struct verdict verdict = verdict_new(result->program, result->kernel, result->findings);
    verdict.allowed = result->findings_allowed;
    reporter_add(&options->reporter, &verdict);
    verdict_clear(&verdict);
    if (options->figures->len)
        g_string_append_c(options->figures, '\n');
    unsigned listing = (options->all_waits ? LIST_ALL_WAITS : 0) | (options->all_costs ? LIST_ALL_COSTS : 0);
    run_report_text(result, listing, options->figures);
    cJSON_AddItemToArray(options->launches, run_report_json(result, listing));
}

/* The last launch's figures, with the totals of all. */
static cJSON *figures_as_json(const struct run_options *options, const GString *printed)
{
    cJSON *launches = options->launches;
    cJSON *json = cJSON_Duplicate(cJSON_GetArrayItem(launches, cJSON_GetArraySize(launches) - 1), true);
    if (!options->launch.file)
        return json;
    for (const char *const *key = (const char *const[]){"cycles", "instructions", NULL}; *key; key++) {
        cJSON *total = cJSON_GetObjectItem(json, *key);
        for (const cJSON *launch = launches->child; launch->next && total; launch = launch->next)
            cJSON_SetNumberValue(total, total->valuedouble + cJSON_GetObjectItem(launch, *key)->valuedouble);
    }
    cJSON_AddItemReferenceToObject(json, "launches", launches);
    cJSON_AddStringToObject(json, "results", printed->str);
    return json;
}

static enum exit_status report(struct run_options *options, const struct run_result *last)
{
    g_autoptr(GString) printed = g_string_new(NULL);
    struct problems problems = {0};
    if (options->launch.file && last->finished) {
        g_autoptr(GPtrArray) wrong = findings_new();
        launch_file_deliver(options->launch.file, printed, wrong, &problems);
        policy_apply(&options->launch.policy.policy, last->program, wrong);
        g_ptr_array_extend_and_steal(last->findings, g_steal_pointer(&wrong));
    }
    report_launch(last, options);
    reporter_add_problems(&options->reporter, &problems);
    if (printed->len)
        g_string_append_printf(options->figures, "\n%s", printed->str);
    cJSON *json = figures_as_json(options, printed);
    enum exit_status status =
        reporter_end(&options->reporter, &(struct report_figures){options->figures->str, json});
    cJSON_Delete(json);
    return last->finished ? status : status_combine(status, STATUS_UNDECIDED);
}

static int list_kernels(struct launch_options *options, const char *path)
{
    if (!launch_options_read_program(options, path))
        return STATUS_BAD_INPUT;
    input_demangle(options->program, &options->input.options);
    kernels_print(options->program);
    return STATUS_CLEAN;
}

static int print_launch(struct launch_options *options, const char *path)
{
    struct launch launch = {0};
    struct problems problems = {0};
    if (options->argument_texts)
        return cli_fail("--print-launch takes no --arg; put the values into the file that it prints");
    if (!launch_options_read(options, path, &launch))
        return STATUS_BAD_INPUT;
    g_autofree char *text =
        launch_file_template(&launch, options->file ? launch_file_program(options->file) : path, &problems);
    if (cli_report_problems(&problems))
        return STATUS_BAD_INPUT;
    fputs(text, stdout);
    return STATUS_CLEAN;
}

static int print_machine(const char *name)
{
    struct machine machine = machine_for_target(target_default());
    struct problems problems = {0};
    if (name && !machine_load(name, &machine, &problems)) {
        cli_report_problems(&problems);
        return STATUS_BAD_INPUT;
    }
    g_autofree char *text = machine_to_json(&machine);
    puts(text);
    return STATUS_CLEAN;
}

static int run(struct run_options *options, int argc, char **argv)
{
    if (options->print_machine)
        return argc == 1 ? print_machine(options->launch.schedule.machine)
                         : cli_fail("--print-machine takes no file; choose a preset with --machine");
    if (argc != 2)
        return cli_fail("run takes one file\nSee 'wavesim run --help'.");
    if (options->list || options->print_launch)
        return options->list ? list_kernels(&options->launch, argv[1])
                             : print_launch(&options->launch, argv[1]);
    options->launch.take_earlier = report_launch;
    options->launch.context = options;
    if (!reporter_prepare(&options->reporter) || !parse_dumps(options) || !parse_schedules(options) ||
        !trace_options_resolve(&options->trace))
        return STATUS_BAD_INPUT;
    struct run_result *result =
        launch_options_run(&options->launch, argv[1], options->trace.path ? &options->trace.selection : NULL);
    if (!result)
        return STATUS_BAD_INPUT;

    bool is_saved = write_dumps(options, result) &&
                    (!result->trace || trace_options_save(&options->trace, result->trace));
    enum exit_status status = report(options, result);
    run_result_free(result);
    return is_saved ? status : STATUS_BAD_INPUT;
}

int command_run(int argc, char **argv)
{
    struct run_options options = {.figures = g_string_new(NULL), .launches = cJSON_CreateArray()};
    launch_options_init(&options.launch);
    trace_options_init(&options.trace);
    reporter_init(&options.reporter);
    const GOptionEntry entries[] = {
        {"dump", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.dumps,
         "Write a buffer argument, counted from 0, after the run", "INDEX=FILE"},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &options.jobs,
         "Threads for --seeds and --untimed; one for each core by default", "N"},
        {"untimed", 0, 0, G_OPTION_ARG_NONE, &options.launch.untimed, "Count no cycles, which is faster",
         NULL},
        {"all-waits", 0, 0, G_OPTION_ARG_NONE, &options.all_waits,
         "List what every wait cost, not only the costliest", NULL},
        {"all-costs", 0, 0, G_OPTION_ARG_NONE, &options.all_costs,
         "List what every instruction and source line cost", NULL},
        {"slack", 0, 0, G_OPTION_ARG_NONE, &options.launch.slack,
         "Measure what each wait that is stronger than needed costs", NULL},
        {"list", 0, 0, G_OPTION_ARG_NONE, &options.list, "List the file's kernels", NULL},
        {"print-launch", 0, 0, G_OPTION_ARG_NONE, &options.print_launch, "Print a launch file to start from",
         NULL},
        {"print-machine", 0, 0, G_OPTION_ARG_NONE, &options.print_machine,
         "Print the machine's figures as a file to start from", NULL},
        {0},
    };
    const struct usage usage = {
        .arguments = "FILE",
        .summary = "Execute a GFX12 kernel on a timed machine, and report its cycles and every "
                   "ordering violation.",
        .examples = "  wavesim run kernel.s\n"
                    "  wavesim run saxpy.s --grid 4 --block 256 --arg f32:2 --arg buffer:@x.bin --arg "
                    "buffer:4096 --dump 2=y.bin\n"
                    "  wavesim run gemm.hsaco --kernel gemm --print-launch > launch.json\n"
                    "  wavesim run launch.json\n"
                    "  wavesim run lock.s --grid 32 --seeds 100\n"
                    "  wavesim run kernel.s --seed 7 --trace kernel.json\n"
                    "  wavesim run --machine rx9060xt --print-machine > mine.json\n",
        .options =
            (const GOptionEntry *const[]){options.launch.entries, options.launch.schedule.entries, entries,
                                          options.reporter.entries, options.launch.policy.entries,
                                          options.trace.output_entries, options.trace.selection_entries,
                                          options.launch.input.entries, NULL},
    };
    int status = cli_parse(&usage, &argc, &argv) ? run(&options, argc, argv) : STATUS_BAD_INPUT;
    g_free(options.launch.dumped);
    launch_options_clear(&options.launch);
    trace_options_clear(&options.trace);
    g_strfreev(options.dumps);
    g_string_free(options.figures, TRUE);
    cJSON_Delete(options.launches);
    reporter_clear(&options.reporter);
    return status;
}
