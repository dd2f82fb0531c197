#include "cli/reporter.h"

#include "base/json.h"
#include "base/output_file.h"
#include "cli/cli.h"
#include "sim/findings/rules.h"

void reporter_init(struct report_flags *reporter)
{
    *reporter = (struct report_flags){{
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &reporter->format,
         "text (the default), json, sarif or github", "FORMAT"},
        {"strict", 0, 0, G_OPTION_ARG_NONE, &reporter->report.strict, "Exit with 1 on a warning too", NULL},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &reporter->baseline,
         "Leave out the findings in this baseline", "FILE"},
        {"write-baseline", 0, 0, G_OPTION_ARG_FILENAME, &reporter->new_baseline,
         "Accept today's findings into a baseline", "FILE"},
        {"max-findings", 0, 0, G_OPTION_ARG_INT, &reporter->report.max_findings,
         "List at most this many; the totals stay exact", "N"},
    }};
    report_init(&reporter->report, &report_as_text);
    reporter->report.colour = cli_wants_colour(stdout);
    reporter->report.rule_at = rule_at;
}

static bool load_baseline(struct report_flags *reporter)
{
    struct problems problems = {0};
    g_autoptr(GBytes) bytes = file_read_or_complain(reporter->baseline, &problems);
    reporter->report.accepted = bytes ? baseline_parse(reporter->baseline, bytes, &problems) : NULL;
    return !cli_report_problems(&problems);
}

bool reporter_prepare(struct report_flags *reporter)
{
    static const struct report_format *const formats[] = {&report_as_text, &report_as_json, &report_as_sarif,
                                                          &report_as_github};
    int format = cli_choice("--format", reporter->format ? reporter->format : "text",
                            (const char *[]){"text", "json", "sarif", "github", NULL});
    if (format < 0 || (reporter->baseline && !load_baseline(reporter)) ||
        !cli_may_write("--write-baseline", reporter->new_baseline))
        return false;
    reporter->report.format = formats[format];
    reporter->report.recorded = reporter->new_baseline ? baseline_new(reporter->new_baseline) : NULL;
    return true;
}

void reporter_clear(struct report_flags *reporter)
{
    g_free(reporter->format);
    g_free(reporter->baseline);
    g_free(reporter->new_baseline);
    report_clear(&reporter->report);
}

static void flush(struct report *report)
{
    fwrite(report->out->str, 1, report->out->len, stdout);
    g_string_truncate(report->out, 0);
}

void reporter_add(struct report_flags *reporter, struct verdict *verdict)
{
    report_add(&reporter->report, verdict);
    flush(&reporter->report);
}

void reporter_add_problems(struct report_flags *reporter, struct problems *problems)
{
    report_add_problems(&reporter->report, problems);
    flush(&reporter->report);
    if (reporter->report.format->keeps_problems)
        problems_clear(problems);
    else
        cli_report_problems(problems);
}

/* A baseline from a run that missed some input would lose that input's entries. */
static bool write_baseline(const struct report *report, const char *path)
{
    if (report->status == STATUS_BAD_INPUT)
        return !cli_fail("%s was not written, since not every input could be read", path);
    g_autoptr(GError) error = NULL;
    struct problems problems = {0};
    g_autoptr(GString) text = baseline_format(report->recorded);
    if (!json_fits(text->len, path, &problems))
        return !cli_report_problems(&problems);
    return output_file_write(path, text->str, text->len, &error) || !cli_fail("%s", error->message);
}

enum exit_status reporter_end(struct report_flags *reporter, const struct report_figures *figures)
{
    struct report *report = &reporter->report;
    report_end(report, figures);
    flush(report);
    return !report->recorded || write_baseline(report, reporter->new_baseline) ? report->status
                                                                               : STATUS_BAD_INPUT;
}
