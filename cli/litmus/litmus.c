#include "base/input_bytes.h"
#include "base/output_file.h"
#include "cli/cli.h"
#include "cli/litmus/batch.h"
#include "cli/litmus/options.h"
#include "isa/input.h"
#include "sim/litmus/read/reader.h"
#include "sim/litmus/shapes.h"
#include "sim/lower/replacements.h"
#include "traces/timeline/chrome.h"

#include <errno.h>

struct totals {
    const struct litmus_command *command;
    enum exit_status status;
    unsigned by_status[STATUS_UNDECIDED + 1], hanging, changed;
    uint64_t replaced;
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
    totals->hanging += report->may_hang && !report->has_failed;
    totals->changed += report->replaced != 0;
    totals->replaced |= report->replaced;
    if (++totals->by_status[status] <= FAILURES_LISTED && status == STATUS_ERRORS)
        g_string_append_printf(totals->failed, "  failed: %s\n", path);
    return !ferror(stdout);
}

static void print_summary(const struct totals *totals, unsigned count)
{
    fflush(stdout);
    fprintf(stderr, "%u tests: %u failed, %u undecided, %u unreadable, %u may hang\n%s%s", count,
            totals->by_status[STATUS_ERRORS], totals->by_status[STATUS_UNDECIDED],
            totals->by_status[STATUS_BAD_INPUT], totals->hanging, totals->failed->str,
            totals->by_status[STATUS_ERRORS] > FAILURES_LISTED ? "  ...\n" : "");
}

/* A sequence that no test uses has not been tried, and must not seem to have passed. */
static void print_comparison(struct totals *totals, unsigned count)
{
    const struct litmus_command *command = totals->command;
    printf("%u tests, of which %u use the replacements: %u break, %u undecided\n", count, totals->changed,
           totals->by_status[STATUS_ERRORS], totals->by_status[STATUS_UNDECIDED]);
    for (unsigned i = 0; i < command->replacements->len; i++)
        if (!(totals->replaced >> i & 1)) {
            printf("%s:%u: note: no test uses this sequence [undecided]\n", command->sequences_path,
                   g_array_index(command->replacements, struct replacement, i).line);
            totals->status = status_combine(totals->status, STATUS_UNDECIDED);
        }
}

static int save_shapes(struct litmus_command *command)
{
    if (!litmus_command_prepare_tests(command))
        return STATUS_BAD_INPUT;
    const char *folder = command->shapes_path;
    g_autoptr(GArray) shapes = litmus_shapes(command->request.options.target);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return cli_fail("cannot make the folder %s: %s", folder, g_strerror(errno));
    for (unsigned i = 0; i < shapes->len; i++) {
        const struct shape_test *shape = &g_array_index(shapes, struct shape_test, i);
        g_autofree char *path = g_strdup_printf("%s/%s.litmus", folder, shape->name);
        g_autoptr(GError) error = NULL;
        if (!output_file_write(path, text_of(shape->text).start, text_of(shape->text).length, &error))
            return cli_fail("%s", error->message);
    }
    return STATUS_CLEAN;
}

static enum exit_status run_tests(const struct litmus_command *command, const GArray *items,
                                  enum exit_status status)
{
    g_autoptr(GString) failed = g_string_new(NULL);
    struct totals totals = {command, status, .failed = failed};
    if (items->len > 1 && (command->trace_path || command->output_path))
        return cli_fail("%s takes one test, and there are %u", command->trace_path ? "--trace" : "-o",
                        items->len);
    batch_run(items, command->jobs, &command->request, take_report, &totals);
    if (command->replacements && !command->request.emits)
        print_comparison(&totals, items->len);
    else if (items->len > 1 && !command->request.emits)
        print_summary(&totals, items->len);
    return totals.status;
}

static enum exit_status run_files(struct litmus_command *command, int count, char **paths)
{
    if (!litmus_command_prepare_tests(command))
        return STATUS_BAD_INPUT;
    if (command->launch.policy.allowed || command->launch.policy.severities)
        return cli_fail("--allow and --severity go with a kernel");
    g_autoptr(GArray) files = input_files_new();
    g_autoptr(GArray) shapes = command->has_shapes ? litmus_shapes(command->request.options.target) : NULL;
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(struct batch_item));
    enum exit_status status = STATUS_CLEAN;
    for (int i = 0; i < count; i++) {
        struct problems problems = {0};
        input_files_find(files, paths[i], is_litmus_file, ".litmus file", &problems);
        if (cli_report_problems(&problems))
            status = STATUS_BAD_INPUT;
    }
    for (unsigned i = 0; i < files->len; i++)
        g_array_append_val(items, ((struct batch_item){g_array_index(files, struct input_file, i).path}));
    for (unsigned i = 0; shapes && i < shapes->len; i++) {
        const struct shape_test *shape = &g_array_index(shapes, struct shape_test, i);
        g_array_append_val(items, ((struct batch_item){shape->name, shape->text}));
    }
    return run_tests(command, items, status);
}

static enum exit_status run_kernel(struct litmus_command *command, const char *path)
{
    const struct litmus_request *request = &command->request;
    if (request->sampling.runs || command->sequences_path || command->has_shapes)
        return cli_fail("--runs, --shapes and --sequences go with litmus files, and not with a kernel");
    if (request->emits && !request->repairs && !request->minimizes)
        return cli_fail("for a kernel, --emit and -o go with --repair or --minimize");
    struct launch launch = {0};
    if (!launch_options_read(&command->launch, path, &launch))
        return STATUS_BAD_INPUT;
    if (command->launch.file)
        command->request.options.expected = launch_file_expectation(command->launch.file);
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(struct batch_item));
    g_array_append_val(
        items, ((struct batch_item){path, NULL, &launch, &command->launch.policy.policy, command->shown}));
    return run_tests(command, items, STATUS_CLEAN);
}

static bool has_launch_options(const struct litmus_command *command)
{
    return launch_options_are_given(&command->launch) || command->shown->len;
}

/* Without a launch, a file is a test unless it is plainly something else. A pipe can be read only once. */
static bool is_kernel(const struct litmus_command *command, const char *path)
{
    if (is_litmus_file(path, NULL) || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return has_launch_options(command) && !is_litmus_file(path, NULL) &&
               !g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autoptr(GBytes) bytes = file_read(path, NULL);
    return bytes && !litmus_recognise(bytes);
}

static enum exit_status run_command(struct litmus_command *command, int count, char **paths)
{
    if (command->shapes_path)
        return count ? cli_fail("--save-shapes takes no tests") : save_shapes(command);
    if (count == 0 && !command->has_shapes)
        return cli_fail("name a litmus file, a folder of them or a kernel\nSee 'wavesim litmus --help'.");
    if (!cli_may_write("--trace", command->trace_path))
        return STATUS_BAD_INPUT;
    if (count == 1 && is_kernel(command, *paths))
        return run_kernel(command, *paths);
    if (has_launch_options(command))
        return cli_fail("--kernel, --grid, --block, --cluster, --arg, --lds and --show go with one file that "
                        "holds a kernel");
    return run_files(command, count, paths);
}

int command_litmus(int argc, char **argv)
{
    struct litmus_command command = {0};
    int status = STATUS_BAD_INPUT;
    if (litmus_command_parse(&command, &argc, &argv)) {
        int first = argc > 1 && g_str_equal(argv[1], "--") ? 2 : 1;
        status = run_command(&command, argc - first, argv + first);
    }
    litmus_command_clear(&command);
    return status;
}
