#include "traces/report/report.h"

void report_init(struct report *report, const struct report_format *format)
{
    *report = (struct report){format, g_string_new(NULL), .max_findings = -1, .verdicts = g_string_new(NULL),
                              .problems = g_string_new(NULL)};
}

void report_clear(struct report *report)
{
    g_string_free(report->out, TRUE);
    g_string_free(report->verdicts, TRUE);
    g_string_free(report->problems, TRUE);
    baseline_free(report->accepted);
    baseline_free(report->recorded);
}

static void begin_once(struct report *report)
{
    if (!report->has_begun && report->format->begin)
        report->format->begin(report);
    report->has_begun = true;
}

static bool is_accepted(struct finding *finding, void *context)
{
    struct report *report = context;
    if (finding->severity < SEVERITY_WARNING)
        return false;
    if (report->recorded)
        baseline_add(report->recorded, finding);
    return report->recorded || (report->accepted && baseline_take(report->accepted, finding));
}

void report_add(struct report *report, struct verdict *verdict)
{
    begin_once(report);
    if (verdict->notes_assumption && report->format->assumed_target)
        report->format->assumed_target(report, verdict);
    report->totals.in_baseline += findings_drop_if(verdict->findings, is_accepted, report);
    for (unsigned i = 0; i < verdict->findings->len; i++) {
        if (report->listed == (uint64_t)report->max_findings) {
            report->totals.unlisted++;
            continue;
        }
        report->format->finding(report, verdict->findings->pdata[i]);
        report->listed++;
    }
    if (report->format->verdict)
        report->format->verdict(report, verdict);
    report_totals_add(&report->totals, verdict);
    report->status = status_combine(report->status, status_of_findings(verdict->findings, report->strict));
}

void report_add_problems(struct report *report, const struct problems *problems)
{
    begin_once(report);
    for (unsigned i = 0; i < problems->count && report->format->problem; i++)
        report->format->problem(report, &problems->kept[i]);
    if (problems->count)
        report->status = STATUS_BAD_INPUT;
}

void report_end(struct report *report, const struct report_figures *figures)
{
    begin_once(report);
    report->format->end(report, figures);
}
