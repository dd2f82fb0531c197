#include "base/json.h"
#include "base/output_file.h"
#include "cli/check/batch.h"
#include "cli/cli.h"
#include "cli/input_options.h"
#include "sim/findings/rules.h"
#include "traces/report/baseline.h"
#include "traces/report/report.h"

enum { MOST_JOBS = 1024, FLUSH_SIZE = 1 << 16 };

struct flags {
    char *format, *baseline, *new_baseline;
    char **allowed, **severities, **kernels;
    int jobs, max_findings;
    gboolean strict, precise_memory, slack, verdicts;
};

struct session {
    struct flags flags;
    struct policy policy;
    struct baseline *accepted, *recorded;
    struct report report;
    struct check_totals totals;
    uint64_t listed;
    enum exit_status status;
};

static void flush(struct report *report)
{
    fwrite(report->out->str, 1, report->out->len, stdout);
    g_string_truncate(report->out, 0);
}

static void report_problems(struct session *session, struct problems *problems)
{
    for (unsigned i = 0; i < problems->count && session->report.format->problem; i++)
        session->report.format->problem(&session->report, &problems->kept[i]);
    flush(&session->report);
    if (problems->count)
        session->status = STATUS_BAD_INPUT;
    if (session->report.format->keeps_problems)
        problems_clear(problems);
    else
        cli_report_problems(problems);
}

static void drop_accepted(struct session *session, GPtrArray *findings)
{
    gsize count;
    g_autofree struct finding **all = (struct finding **)g_ptr_array_steal(findings, &count);
    for (gsize i = 0; i < count; i++) {
        bool may_be_accepted = all[i]->severity >= SEVERITY_WARNING;
        if (may_be_accepted && session->recorded)
            baseline_add(session->recorded, all[i]);
        if (may_be_accepted &&
            (session->recorded || (session->accepted && baseline_take(session->accepted, all[i])))) {
            session->totals.in_baseline++;
            finding_free(all[i]);
        } else {
            g_ptr_array_add(findings, all[i]);
        }
    }
}

static void deliver(void *context, GArray *verdicts, struct problems *problems)
{
    struct session *session = context;
    struct report *report = &session->report;
    for (unsigned i = 0; i < verdicts->len; i++) {
        struct verdict *verdict = &g_array_index(verdicts, struct verdict, i);
        if (i == 0 && verdict->target_assumed && report->format->assumed_target)
            report->format->assumed_target(report, verdict);
        drop_accepted(session, verdict->findings);
        for (unsigned k = 0; k < verdict->findings->len; k++) {
            if (session->flags.max_findings >= 0 &&
                session->listed++ >= (uint64_t)session->flags.max_findings)
                session->totals.unlisted++;
            else
                report->format->finding(report, verdict->findings->pdata[k]);
            if (report->out->len > FLUSH_SIZE)
                flush(report);
        }
        if (report->format->verdict)
            report->format->verdict(report, verdict);
        check_totals_add(&session->totals, verdict);
        session->status =
            status_combine(session->status, status_of_findings(verdict->findings, session->flags.strict));
    }
    report_problems(session, problems);
}

static struct baseline *load_baseline(const char *path)
{
    struct problems problems = {0};
    g_autoptr(GBytes) bytes = file_read_or_complain(path, &problems);
    struct baseline *baseline = bytes ? baseline_parse(path, bytes, &problems) : NULL;

    cli_report_problems(&problems);
    return baseline;
}

static bool prepare(struct session *session)
{
    static const struct report_format *const formats[] = {&report_as_text, &report_as_json, &report_as_sarif,
                                                          &report_as_github};
    const struct flags *flags = &session->flags;
    int format = flags->format ? cli_choice("--format", flags->format,
                                            (const char *[]){"text", "json", "sarif", "github", NULL})
                               : 0;
    if (format < 0 || !cli_read_policy(&session->policy, flags->allowed, flags->severities))
        return false;
    if (flags->jobs < 1 || flags->jobs > MOST_JOBS)
        return cli_fail("--jobs takes a number from 1 to %d", MOST_JOBS), false;
    session->accepted = flags->baseline ? load_baseline(flags->baseline) : NULL;
    if (flags->baseline && !session->accepted)
        return false;
    if (!cli_may_write("--write-baseline", flags->new_baseline))
        return false;
    if (flags->new_baseline)
        session->recorded = baseline_new(flags->new_baseline);
    session->report = (struct report){formats[format],
                                      g_string_new(NULL),
                                      cli_wants_colour(stdout),
                                      flags->verdicts,
                                      rule_at,
                                      .verdicts = g_string_new(NULL),
                                      .problems = g_string_new(NULL)};
    return true;
}

/* A baseline from a run that missed some input would lose that input's entries. */
static void write_baseline(struct session *session)
{
    g_autoptr(GError) error = NULL;
    struct problems problems = {0};
    g_autoptr(GString) text = baseline_format(session->recorded);
    if (session->status == STATUS_BAD_INPUT)
        cli_fail("%s was not written, since not every input could be read", session->flags.new_baseline);
    else if (!json_fits(text->len, session->flags.new_baseline, &problems))
        session->status = STATUS_BAD_INPUT;
    else if (!output_file_write(session->flags.new_baseline, text->str, text->len, &error))
        session->status = cli_fail("%s", error->message);
    cli_report_problems(&problems);
}

static void check_files(struct session *session, const struct input_options *input, char **paths, int count)
{
    const struct flags *flags = &session->flags;
    struct report *report = &session->report;
    if (report->format->begin)
        report->format->begin(report);
    g_autoptr(GArray) files = input_files_new();
    for (int i = 0; i < count; i++) {
        struct problems problems = {0};
        input_files_add(files, paths[i], &problems);
        report_problems(session, &problems);
    }
    struct check_options options = {.precise_memory = flags->precise_memory,
                                    .slack = flags->slack,
                                    .threads = flags->jobs,
                                    .kernels = (const char *const *)flags->kernels};
    check_batch_run(&(struct check_batch){files, input, &session->policy, options, deliver, session});
    report->format->end(report, &session->totals);
    flush(report);
    if (session->totals.kernels == 0 && session->status != STATUS_BAD_INPUT)
        session->status =
            cli_fail("nothing was checked: no kernel matches %s", flags->kernels ? "--kernel" : "--target");
    if (session->recorded)
        write_baseline(session);
    g_string_free(report->out, TRUE);
    g_string_free(report->verdicts, TRUE);
    g_string_free(report->problems, TRUE);
}

static void session_clear(struct session *session)
{
    g_free(session->flags.format);
    g_free(session->flags.baseline);
    g_free(session->flags.new_baseline);
    g_strfreev(session->flags.allowed);
    g_strfreev(session->flags.severities);
    g_strfreev(session->flags.kernels);
    policy_clear(&session->policy);
    baseline_free(session->accepted);
    baseline_free(session->recorded);
}

int command_check(int argc, char **argv)
{
    struct session session = {
        .flags = {.jobs = (int)MIN(g_get_num_processors(), MOST_JOBS), .max_findings = -1}};
    struct flags *flags = &session.flags;
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &flags->format, "text (the default), json, sarif or github",
         "FORMAT"},
        {"jobs", 'j', 0, G_OPTION_ARG_INT, &flags->jobs, "Threads to use; one for each core by default", "N"},
        {"strict", 0, 0, G_OPTION_ARG_NONE, &flags->strict, "Exit with 1 on a warning too", NULL},
        {"allow", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->allowed, "Drop a rule's findings", "RULE"},
        {"severity", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->severities,
         "Make a rule an error, warning or note", "RULE=LEVEL"},
        {"kernel", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->kernels,
         "Check only these; * and ? are wildcards", "NAME"},
        {"precise-memory", 0, 0, G_OPTION_ARG_NONE, &flags->precise_memory,
         "Demand a wait directly after each access", NULL},
        {"slack", 0, 0, G_OPTION_ARG_NONE, &flags->slack, "Note waits that are stronger than needed", NULL},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &flags->baseline, "Leave out the findings in this baseline",
         "FILE"},
        {"write-baseline", 0, 0, G_OPTION_ARG_FILENAME, &flags->new_baseline,
         "Accept today's findings into a baseline", "FILE"},
        {"max-findings", 0, 0, G_OPTION_ARG_INT, &flags->max_findings,
         "List at most this many; the totals stay exact", "N"},
        {"verdicts", 0, 0, G_OPTION_ARG_NONE, &flags->verdicts, "Print a line for every kernel", NULL},
        {0},
    };
    g_auto(input_flags) input;
    input_flags_init(&input);
    const struct usage usage = {
        "FILE|DIR|- ...",
        "Find missing waits on every path of every kernel, in assembly, code objects and libraries.",
        "  wavesim check kernel.s\n"
        "  wavesim check --format sarif --baseline wavesim.json build/ > wavesim.sarif\n"
        "  wavesim check --target gfx942 --kernel 'gemm_*' libkernels.so\n",
        (const GOptionEntry *const[]){entries, input.entries, NULL},
    };
    bool is_ready = cli_parse(&usage, &argc, &argv) && input_flags_finish(&input);
    if (is_ready && argc < 2)
        session.status = cli_fail("name a file or folder to check, or - for standard input");
    else if (is_ready && prepare(&session))
        check_files(&session, &input.options, argv + 1, argc - 1);
    else
        session.status = STATUS_BAD_INPUT;
    session_clear(&session);
    return (int)session.status;
}
