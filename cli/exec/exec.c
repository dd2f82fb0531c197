#include "base/output_file.h"
#include "cli/cli.h"
#include "cli/exec/child.h"
#include "cli/exec/stream_rows.h"
#include "cli/exec/summary.h"
#include "cli/policy_options.h"
#include "cli/reporter.h"
#include "cli/run/schedule_options.h"
#include "sim/run/figures.h"

#include <errno.h>
#include <unistd.h>

struct exec_options {
    struct exec_settings settings;
    struct policy_flags policy;
    struct report_flags reporter;
    struct schedule_options schedule;
    char *output, *chosen_launch;
    gboolean profile;
};

/* The program may change its folder. */
static void make_absolute(char **path)
{
    g_autofree char *given = *path;
    *path = given ? g_canonicalize_filename(given, NULL) : NULL;
}

static bool check_device(struct exec_settings *settings)
{
    const struct target *target =
        settings->target ? target_find(span_of(settings->target)) : target_default();
    g_autofree char *complaint = target ? NULL : target_complaint(span_of(settings->target));
    if (!target)
        return !cli_fail("%s", complaint);
    if (!machine_can_run(target))
        return !cli_fail("%s cannot be run; `wavesim check` takes every target", target->name);
    struct machine machine = machine_for_target(target);
    struct problems problems = {0};
    if (settings->machine && !machine_load(settings->machine, &machine, &problems))
        return !cli_report_problems(&problems);
    if (settings->machine && access(settings->machine, F_OK) == 0)
        make_absolute(&settings->machine);
    return true;
}

static bool complete_settings(struct exec_options *options)
{
    struct exec_settings *settings = &options->settings;
    struct schedule_options *schedule = &options->schedule;
    settings->machine = g_strdup(schedule->machine);
    if (!policy_flags_finish(&options->policy) || !schedule_options_finish(schedule) ||
        !check_device(settings) ||
        !cli_number("--launch", options->chosen_launch, 0, UINT64_MAX, &settings->chosen_launch) ||
        !cli_may_write("--output", options->output) || !cli_may_write("--trace", settings->trace) ||
        !cli_may_write("--save-launch", settings->launch_file))
        return false;
    options->profile |= settings->all_costs || settings->slack;
    settings->timed |= options->profile || settings->trace;
    settings->seed = schedule->seed;
    settings->schedules = schedule->schedules;
    settings->max_instructions = schedule->limits.max_instructions;
    settings->max_idle_seconds = schedule->limits.max_idle_seconds;
    settings->no_shortcuts = schedule->no_shortcuts;
    settings->allowed = g_strdupv(options->policy.allowed);
    settings->severities = g_strdupv(options->policy.severities);
    make_absolute(&settings->llvm);
    make_absolute(&settings->launch_file);
    int journal = g_file_open_tmp("wavesim-XXXXXX", &settings->journal, NULL);
    return journal >= 0 ? close(journal) == 0
                        : !cli_fail("cannot make a scratch file: %s", g_strerror(errno));
}

/* What was asked for and never came is not passed over. */
static void fulfil_wishes(const struct exec_settings *settings, const struct journal *journal,
                          const char *program, struct problems *problems)
{
    g_autofree char *claim = g_strconcat(settings->journal, CLAIM_SUFFIX, NULL);
    stream_rows_add(claim, journal->tasks, settings->trace, problems);
    bool is_claimed = unlink(claim) == 0;
    if (journal->processes == 0)
        problems_add(problems, program,
                     "nothing was judged: neither it nor a process that it started used libamdhip64");
    else if (settings->kernels && totals_of(journal->records).launches == 0)
        problems_add(problems, program, "it launched no kernel that --kernel names");
    else if (!is_claimed && (settings->trace || settings->launch_file))
        problems_add(problems, program, "it never came to launch %" G_GUINT64_FORMAT ", so nothing was saved",
                     settings->chosen_launch);
}

static enum exit_status report(struct exec_options *options, const char *program, int program_status)
{
    struct problems problems = {0};
    struct journal journal = journal_read(options->settings.journal, &problems);
    const GPtrArray *records = journal.records;
    fulfil_wishes(&options->settings, &journal, program, &problems);
    for (unsigned i = 0; i < records->len; i++)
        reporter_add(&options->reporter, &((struct kernel_record *)records->pdata[i])->verdict);
    reporter_add_problems(&options->reporter, &problems);

    g_autoptr(GString) text = g_string_new(NULL);
    if (options->profile)
        summary_append_profiles(records, text);
    summary_append_text(records, &options->reporter.report.totals, program_status, text);
    cJSON *json = summary_to_json(records, program_status);
    enum exit_status status = reporter_end(&options->reporter, &(struct report_figures){text->str, json});
    cJSON_Delete(json);
    journal_clear(&journal);
    return status;
}

/* The report is held in memory, so that no file is half written while the program runs. */
static int run(struct exec_options *options, char **command)
{
    g_autofree char *held = NULL;
    size_t size = 0;
    FILE *stream = options->reporter.stream = options->output ? open_memstream(&held, &size) : stderr;
    int own = reporter_prepare(&options->reporter) && complete_settings(options)
                  ? child_run(command, &options->settings)
                  : -1;
    enum exit_status status = own < 0 ? STATUS_BAD_INPUT : report(options, command[0], own);
    if (options->settings.journal)
        unlink(options->settings.journal);
    g_autoptr(GError) error = NULL;
    if (options->output && fclose(stream) == 0 && own >= 0 &&
        !output_file_write(options->output, held, size, &error))
        status = cli_fail("%s", error->message);
    return own > 0 ? own : (int)status;
}

static bool parse(struct exec_options *options, int *argc, char ***argv)
{
    struct exec_settings *settings = &options->settings;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options->output,
         "Write the report here, not to standard error", "FILE"},
        {"kernel", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings->kernels,
         "Judge only this kernel; may be repeated", "NAME"},
        {"target", 0, 0, G_OPTION_ARG_FILENAME, &settings->target,
         "The GPU (default: what the program was built for)", "gfxNNN"},
        {"timed", 0, 0, G_OPTION_ARG_NONE, &settings->timed,
         "Count cycles, which is slower; the next four options do so too", NULL},
        {"profile", 0, 0, G_OPTION_ARG_NONE, &options->profile,
         "Report where the cycles of each kernel's longest launch went", NULL},
        {"all-costs", 0, 0, G_OPTION_ARG_NONE, &settings->all_costs,
         "The same, with every instruction and source line", NULL},
        {"slack", 0, 0, G_OPTION_ARG_NONE, &settings->slack,
         "The same, and measure what each wait that is stronger than needed costs", NULL},
        {"trace", 0, 0, G_OPTION_ARG_FILENAME, &settings->trace, "Write a timeline of one launch",
         "OUT.json"},
        {"save-launch", 0, 0, G_OPTION_ARG_FILENAME, &settings->launch_file,
         "Save one launch, for 'wavesim run'", "OUT.json"},
        {"launch", 0, 0, G_OPTION_ARG_FILENAME, &options->chosen_launch,
         "Which of the judged launches, counted from 0 (default: 0)", "N"},
        {"llvm", 0, 0, G_OPTION_ARG_FILENAME, &settings->llvm, "LLVM's folder or shared library", "PATH"},
        {0},
    };
    const struct usage usage = {
        .arguments = "-- PROGRAM [ARGUMENT...]",
        .summary = "Run an unmodified HIP program on the simulated GPU, and report what its kernels and "
                   "streams do wrong.\n"
                   "The status is the program's own if that is not 0.",
        .examples = "  wavesim exec -- ./saxpy\n"
                    "  wavesim exec --format sarif -o findings.sarif -- ctest\n"
                    "  wavesim exec --kernel reduce --launch 2 --trace reduce.json -- ./app input.txt\n",
        .options = (const GOptionEntry *const[]){entries, options->schedule.entries,
                                                 options->reporter.entries, options->policy.entries, NULL},
    };
    return cli_parse(&usage, argc, argv);
}

int command_exec(int argc, char **argv)
{
    struct exec_options options = {0};
    policy_flags_init(&options.policy);
    schedule_options_init(&options.schedule);
    reporter_init(&options.reporter);
    int status = STATUS_BAD_INPUT, own_count = 1;
    while (own_count < argc && !g_str_equal(argv[own_count], "--"))
        own_count++;
    char **command = argv + MIN(own_count + 1, argc);
    if (parse(&options, &own_count, &argv))
        status = *command && own_count == 1
                     ? run(&options, command)
                     : cli_fail("exec takes a program after '--'\nSee 'wavesim exec --help'.");
    exec_settings_clear(&options.settings);
    policy_flags_clear(&options.policy);
    reporter_clear(&options.reporter);
    g_free(options.output);
    schedule_options_clear(&options.schedule);
    g_free(options.chosen_launch);
    return status;
}
