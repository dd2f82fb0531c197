#include "sim/fix/fix.h"
#include "base/input_bytes.h"
#include "base/output_file.h"
#include "cli/cli.h"
#include "cli/run/launch_options.h"
#include "isa/llvm/compiler.h"
#include "traces/finding_text.h"
#include "traces/report/text.h"

struct fix_flags {
    char *output;
    struct launch_options launch;
    gboolean diff, in_place, precise_memory, force_zero, runs;
    const char *path; /* As it was given, so it may be a launch file's. */
};

static void keep_findings(const struct run_result *result, void *findings)
{
    for (unsigned i = 0; i < result->findings->len; i++)
        g_ptr_array_add(findings, finding_ref(result->findings->pdata[i]));
}

static GPtrArray *run_program(struct program *program, void *context)
{
    struct fix_flags *flags = context;
    g_autoptr(GPtrArray) findings = findings_new();
    flags->launch.given = program;
    flags->launch.take_earlier = keep_findings;
    flags->launch.context = findings;
    struct run_result *result = launch_options_run(&flags->launch, flags->path, NULL);
    if (!result)
        return NULL;
    keep_findings(result, findings);
    run_result_free(result);
    return g_steal_pointer(&findings);
}

/* Returns how many are errors or warnings. */
static unsigned append_findings(const GPtrArray *findings, GString *text, enum exit_status *status)
{
    for (unsigned i = 0; i < findings->len; i++)
        finding_write_text(findings->pdata[i], cli_wants_colour(stderr), text);
    *status = status_combine(*status, status_of_findings(findings, false));
    return findings_count(findings, SEVERITY_ERROR) + findings_count(findings, SEVERITY_WARNING);
}

/* Standard output carries the file, so everything else goes to standard error. */
static enum exit_status report(const struct fix_result *result, const char *path)
{
    g_autoptr(GString) text = g_string_new(NULL);
    enum exit_status status = STATUS_CLEAN;
    unsigned left = 0;
    for (unsigned i = 0; i < result->remaining->len; i++) {
        const struct verdict *verdict = &g_array_index(result->remaining, struct verdict, i);
        if (verdict->notes_assumption)
            verdict_write_assumption(verdict, text);
        left += append_findings(verdict->findings, text, &status);
    }
    if (result->run_findings)
        left += append_findings(result->run_findings, text, &status);
    g_string_append_printf(text, "%s: %u instruction%s inserted, %u rewritten.\n", path, result->inserted,
                           plural(result->inserted), result->rewritten);
    if (!result->is_assembled)
        g_string_append(text, "LLVM is not at hand or does not take the original, so the result was not "
                              "assembled; its distances were checked by bounds.\n");
    if (left)
        g_string_append_printf(
            text,
            "Could not mend the %u finding%s above, whose lines are those of the result. "
            "Instructions are never moved, and none is inserted inside a macro or an included file.\n",
            left, plural(left));
    fflush(stdout);
    fputs(text->str, stderr);
    return status;
}

static bool write_result(const struct fix_flags *flags, const struct fix_result *result, const char *path)
{
    struct span bytes =
        flags->diff ? (struct span){result->diff->str, result->diff->len} : text_of(result->bytes);
    const char *destination = flags->in_place ? path : flags->output;
    g_autoptr(GError) error = NULL;
    if (!destination || g_str_equal(destination, "-"))
        fwrite(bytes.start, 1, bytes.length, stdout);
    else if (!(flags->in_place && result->diff->len == 0) &&
             !output_file_write(destination, bytes.start, bytes.length, &error))
        cli_fail("%s", error->message);
    return !error;
}

static enum exit_status fix_file(struct fix_flags *flags, const char *given)
{
    struct launch_options *launch = &flags->launch;
    const struct input_options *input = &launch->input.options;
    flags->path = given;
    if (!launch_options_open_file(launch, given))
        return STATUS_BAD_INPUT;
    bool runs = flags->runs || launch->file || launch_options_are_given(launch);
    g_autofree char *path = g_strdup(launch->file ? launch_file_program(launch->file) : given);
    struct problems problems = {0};
    if (compiler_takes(path) && (flags->in_place || flags->diff))
        return cli_fail("%s is source, and what is fixed is its assembly; leave out --in-place and --diff",
                        path);
    g_autoptr(GBytes) bytes = input_load_for_editing(path, input, &problems);
    g_autofree char *title = g_strconcat(file_title(path), compiler_takes(path) ? ".s" : "", NULL);
    struct fix_request request = {title,
                                  bytes,
                                  input,
                                  &launch->policy.policy,
                                  flags->precise_memory,
                                  flags->force_zero,
                                  runs ? run_program : NULL,
                                  flags};
    struct fix_result result;
    enum exit_status status = STATUS_BAD_INPUT;
    if (bytes && fix_assembly(&request, &result, &problems)) {
        if (problems.count == 0 && write_result(flags, &result, path))
            status = report(&result, request.path);
        fix_result_clear(&result);
    }
    cli_report_problems(&problems);
    return status;
}

static enum exit_status fix_files(struct fix_flags *flags, int count, char **paths)
{
    if (count == 0 || (count > 1 && !flags->in_place && !(flags->diff && !flags->output)))
        return cli_fail("name one file to fix, or several with --in-place or --diff");
    if (flags->in_place && (flags->output || flags->diff || g_strv_contains((const char *const *)paths, "-")))
        return cli_fail("--in-place takes files, and neither -o nor --diff");
    enum exit_status status = STATUS_CLEAN;
    for (int i = 0; i < count; i++)
        status = status_combine(status, fix_file(flags, paths[i]));
    return status;
}

int command_fix(int argc, char **argv)
{
    struct fix_flags flags = {0};
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &flags.output, "Write here, and not to standard output",
         "OUT"},
        {"in-place", 'i', 0, G_OPTION_ARG_NONE, &flags.in_place, "Replace the file, atomically", NULL},
        {"diff", 0, 0, G_OPTION_ARG_NONE, &flags.diff, "Write a unified diff", NULL},
        {"precise-memory", 0, 0, G_OPTION_ARG_NONE, &flags.precise_memory,
         "Also wait directly after each access", NULL},
        {"force-zero", 0, 0, G_OPTION_ARG_NONE, &flags.force_zero,
         "Wait for everything before every instruction", NULL},
        {"run", 0, 0, G_OPTION_ARG_NONE, &flags.runs,
         "Also mend what 'wavesim run' finds; a launch file or a launch's options imply it", NULL},
        {0},
    };
    struct launch_options *launch = &flags.launch;
    launch_options_init(launch);
    const struct usage usage = {
        "FILE...",
        "Insert or tighten the fewest and weakest waits that clear the findings of `wavesim check`.",
        "  wavesim fix --diff kernel.s\n  wavesim fix --in-place kernel.s\n  wavesim fix --precise-memory "
        "kernel.s -o debug.s\n  wavesim fix --diff gemm.s --grid 4,4 --arg buffer:32K --arg u32:128\n",
        (const GOptionEntry *const[]){entries, launch->entries, launch->schedule.entries,
                                      launch->policy.entries, launch->input.entries, NULL},
    };
    bool is_ready = cli_parse(&usage, &argc, &argv) && input_flags_finish(&launch->input) &&
                    policy_flags_finish(&launch->policy);
    enum exit_status status = is_ready ? fix_files(&flags, argc - 1, argv + 1) : STATUS_BAD_INPUT;
    g_free(flags.output);
    launch_options_clear(launch);
    return (int)status;
}
