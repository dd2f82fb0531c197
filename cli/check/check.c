#include "cli/check/baseline_options.h"
#include "cli/check/batch.h"
#include "cli/cli.h"
#include "cli/input_options.h"
#include "cli/policy_options.h"
#include "cli/reporter.h"

enum { MOST_JOBS = 1024 };

struct check_flags {
    struct input_flags input;
    struct policy_flags policy;
    struct baseline_flags baseline;
    struct report_flags reporter;
    struct kernel_choice choice;
    int jobs;
    gboolean precise_memory, slack, no_shortcuts;
};

/* A check that the options have emptied must not pass. */
static bool complain_of_choice(const struct kernel_choice *choice, const struct report *report)
{
    g_autofree char *omitted = report->totals.kernels ? NULL : omissions_phrase(report->omissions);
    if (omitted && *omitted)
        return cli_fail("nothing was checked; what was found and not read is %s", omitted);
    return kernel_choice_complain(choice) ||
           (omitted && cli_fail("nothing was checked: there are no kernels"));
}

static int check_files(struct check_flags *flags, char **paths, int count)
{
    if (count == 0)
        return cli_fail("name a file or folder to check, or - for standard input");
    if (flags->jobs < 1 || flags->jobs > MOST_JOBS)
        return cli_fail("--jobs takes a number from 1 to %d", MOST_JOBS);
    if (!policy_flags_finish(&flags->policy) || !reporter_prepare(&flags->reporter) ||
        !baseline_flags_finish(&flags->baseline))
        return STATUS_BAD_INPUT;
    g_autoptr(GArray) files = input_files_new();
    for (int i = 0; i < count; i++) {
        struct problems problems = {0};
        input_files_add(files, paths[i], &problems);
        reporter_add_problems(&flags->reporter, &problems);
    }
    struct check_options options = {.precise_memory = flags->precise_memory,
                                    .slack = flags->slack,
                                    .takes_long_way = flags->no_shortcuts,
                                    .threads = flags->jobs,
                                    .kernels = (const char *const *)flags->choice.wanted,
                                    .excluded = (const char *const *)flags->choice.excluded};
    flags->input.options.excluded = options.excluded;
    flags->input.options.demangles = options.kernels || options.excluded;
    flags->input.options.takes_long_way = flags->no_shortcuts;
    flags->input.options.lends_programs = !flags->no_shortcuts;
    kernel_choice_begin(&flags->choice);
    check_batch_run(&(struct check_batch){files, &flags->input.options, &flags->policy.policy,
                                          flags->baseline.acceptance, options, &flags->reporter,
                                          &flags->choice});
    progress_hide(&flags->reporter.progress);
    struct report *report = &flags->reporter.report;
    if (report->status != STATUS_BAD_INPUT && complain_of_choice(&flags->choice, report))
        report->status = STATUS_BAD_INPUT;
    return (int)baseline_flags_save(&flags->baseline, reporter_end(&flags->reporter, NULL));
}

int command_check(int argc, char **argv)
{
    struct check_flags flags = {.jobs = (int)MIN(g_get_num_processors(), MOST_JOBS)};
    input_flags_init(&flags.input);
    flags.input.filters_targets = true;
    kernel_choice_init(&flags.choice);
    policy_flags_init(&flags.policy);
    baseline_flags_init(&flags.baseline);
    reporter_init(&flags.reporter);
    const GOptionEntry entries[] = {
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &flags.jobs, "Threads to use; one for each core by default", "N"},
        {"precise-memory", 0, 0, G_OPTION_ARG_NONE, &flags.precise_memory,
         "Demand a wait directly after each access", NULL},
        {"slack", 0, 0, G_OPTION_ARG_NONE, &flags.slack, "Note waits that are stronger than needed", NULL},
        {"verdicts", 0, 0, G_OPTION_ARG_NONE, &flags.reporter.report.lists_verdicts,
         "Print a line for every kernel", NULL},
        {"no-shortcuts", 0, 0, G_OPTION_ARG_NONE, &flags.no_shortcuts,
         "Take none of the shortcuts for speed, to check them", NULL},
        {0},
    };
    const struct usage usage = {
        "FILE|DIR|- ...",
        "Find missing waits on every path of every kernel, in assembly, code objects and libraries.",
        "  wavesim check kernel.s\n"
        "  wavesim check --format sarif --baseline wavesim.json build/ > wavesim.sarif\n"
        "  wavesim check --target gfx942 --kernel 'gemm_*' libkernels.so\n",
        (const GOptionEntry *const[]){entries, flags.choice.entries, flags.reporter.entries,
                                      flags.policy.entries, flags.baseline.entries, flags.input.entries,
                                      NULL},
    };
    bool is_ready = cli_parse(&usage, &argc, &argv) && input_flags_finish(&flags.input);
    int status = is_ready ? check_files(&flags, argv + 1, argc - 1) : STATUS_BAD_INPUT;
    input_flags_clear(&flags.input);
    policy_flags_clear(&flags.policy);
    baseline_flags_clear(&flags.baseline);
    reporter_clear(&flags.reporter);
    kernel_choice_clear(&flags.choice);
    return status;
}
