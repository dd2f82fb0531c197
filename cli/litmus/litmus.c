#include "base/output_file.h"
#include "cli/cli.h"
#include "cli/litmus/batch.h"
#include "cli/litmus/options.h"
#include "isa/input.h"
#include "traces/timeline/chrome.h"

struct totals {
    const struct litmus_command *command;
    enum exit_status status;
    unsigned by_status[STATUS_UNDECIDED + 1], warned;
    GString *failed; /* The paths of the first few. */
};

enum { FAILURES_LISTED = 10 };

static bool is_litmus_file(const char *path, G_GNUC_UNUSED GBytes *bytes)
{
    const char *suffix = strrchr(path, '.');
    return suffix && span_is(span_of(suffix), ".litmus");
}

static enum exit_status write_files(const struct litmus_command *command, const struct litmus_report *report)
{
    g_autoptr(GError) error = NULL;
    if (command->output_path && report->text->len &&
        !output_file_write(command->output_path, report->text->str, report->text->len, &error))
        return cli_fail("%s", error->message);
    if (report->trace && !trace_save(report->trace, command->trace_path, &error))
        return cli_fail("%s", error->message);
    if (command->trace_path && !report->trace) {
        fflush(stdout);
        fprintf(stderr, "wavesim: note: %s was not written: there is no execution to show\n",
                command->trace_path);
    }
    return STATUS_CLEAN;
}

static bool take_report(const char *path, struct litmus_report *report, void *context)
{
    struct totals *totals = context;
    const struct litmus_command *command = totals->command;
    enum exit_status status = report->has_failed || (command->is_strict && report->has_warning)
                                  ? STATUS_ERRORS
                              : report->is_undecided ? STATUS_UNDECIDED
                                                     : STATUS_CLEAN;
    fputs(report->remarks->str, stderr);
    if (!command->output_path)
        fwrite(report->text->str, 1, report->text->len, stdout);
    status = status_combine(status, cli_report_problems(&report->problems) ? STATUS_BAD_INPUT
                                                                           : write_files(command, report));
    totals->status = status_combine(totals->status, status);
    totals->warned += report->has_warning;
    if (++totals->by_status[status] <= FAILURES_LISTED && status == STATUS_ERRORS)
        g_string_append_printf(totals->failed, "  failed: %s\n", path);
    return !ferror(stdout);
}

static void print_summary(const struct totals *totals, unsigned count)
{
    fflush(stdout);
    fprintf(stderr, "%u tests: %u failed, %u undecided, %u unreadable, %u may hang\n%s%s", count,
            totals->by_status[STATUS_ERRORS], totals->by_status[STATUS_UNDECIDED],
            totals->by_status[STATUS_BAD_INPUT], totals->warned, totals->failed->str,
            totals->by_status[STATUS_ERRORS] > FAILURES_LISTED ? "  ...\n" : "");
}

static int run_files(const struct litmus_command *command, int count, char **paths)
{
    if (count == 0)
        return cli_fail("name a litmus file or a folder of them\nSee 'wavesim litmus --help'.");
    if (!cli_may_write("--trace", command->trace_path))
        return STATUS_BAD_INPUT;
    g_autoptr(GArray) files = input_files_new();
    g_autoptr(GString) failed = g_string_new(NULL);
    struct totals totals = {command, .failed = failed};
    for (int i = 0; i < count; i++) {
        struct problems problems = {0};
        input_files_find(files, paths[i], is_litmus_file, ".litmus file", &problems);
        if (cli_report_problems(&problems))
            totals.status = STATUS_BAD_INPUT;
    }
    if (files->len > 1 && (command->trace_path || command->output_path))
        return cli_fail("%s takes one test, and there are %u", command->trace_path ? "--trace" : "-o",
                        files->len);
    batch_run(files, command->jobs, &command->request, take_report, &totals);
    if (files->len > 1 && !command->request.emits)
        print_summary(&totals, files->len);
    return totals.status;
}

int command_litmus(int argc, char **argv)
{
    struct litmus_command command = {0};
    int status = STATUS_BAD_INPUT;
    if (litmus_command_parse(&command, &argc, &argv)) {
        int first = argc > 1 && g_str_equal(argv[1], "--") ? 2 : 1;
        status = run_files(&command, argc - first, argv + first);
    }
    litmus_command_clear(&command);
    return status;
}
