#include "cli/reporter.h"

#include "cli/cli.h"
#include "sim/findings/rules.h"

static void print(struct span text, void *context)
{
    struct report_flags *reporter = context;
    progress_hide(&reporter->progress);
    fwrite(text.start, 1, text.length, reporter->stream);
}

void reporter_init(struct report_flags *reporter)
{
    *reporter =
        (struct report_flags){{
                                  {"format", 0, 0, G_OPTION_ARG_FILENAME, &reporter->format,
                                   "text (the default), json, sarif or github", "FORMAT"},
                                  {"strict", 0, 0, G_OPTION_ARG_NONE, &reporter->report.strict,
                                   "Exit with 1 on a warning too", NULL},
                                  {"all", 0, 0, G_OPTION_ARG_NONE, &reporter->report.lists_all,
                                   "List every finding, and not one of each kind", NULL},
                                  {"max-findings", 0, 0, G_OPTION_ARG_INT, &reporter->report.max_findings,
                                   "List at most this many, the gravest; the totals stay exact", "N"},
                              },
                              .progress = progress_start(),
                              .stream = stdout};
    report_init(&reporter->report, &report_as_text, print, reporter);
    reporter->report.rule_at = rule_at;
}

bool reporter_prepare(struct report_flags *reporter)
{
    static const struct report_format *const formats[] = {&report_as_text, &report_as_json, &report_as_sarif,
                                                          &report_as_github};
    int format = cli_choice("--format", reporter->format ? reporter->format : "text",
                            (const char *[]){"text", "json", "sarif", "github", NULL});
    reporter->report.format = formats[MAX(format, 0)];
    reporter->report.colour = cli_wants_colour(reporter->stream);
    return format >= 0;
}

void reporter_clear(struct report_flags *reporter)
{
    g_free(reporter->format);
    report_clear(&reporter->report);
}

void reporter_add(struct report_flags *reporter, const struct verdict *verdict)
{
    report_add(&reporter->report, verdict);
}

void reporter_add_problems(struct report_flags *reporter, struct problems *problems)
{
    if (problems->count)
        progress_hide(&reporter->progress);
    report_add_problems(&reporter->report, problems);
    if (reporter->report.format->keeps_problems)
        problems_clear(problems);
    else
        cli_report_problems(problems);
}

enum exit_status reporter_end(struct report_flags *reporter, const struct report_figures *figures)
{
    progress_hide(&reporter->progress);
    report_end(&reporter->report, figures);
    return reporter->report.status;
}
