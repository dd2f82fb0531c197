#include "sim/litmus/report/sections.h"

#include "sim/litmus/edit/minimize.h"
#include "sim/litmus/edit/repair.h"
#include "sim/litmus/explain/timeline.h"
#include "sim/litmus/explain/words.h"
#include "traces/finding_text.h"

struct litmus_report report_new(void)
{
    return (struct litmus_report){g_string_sized_new(512), g_string_new(NULL)};
}

void litmus_report_clear(struct litmus_report *report)
{
    g_string_free(report->text, TRUE);
    g_string_free(report->remarks, TRUE);
    problems_clear(&report->problems);
    trace_free(report->trace);
}

void report_findings(const struct test_reporter *reporter)
{
    const struct exploration *exploration = reporter->exploration;
    struct litmus_report *report = reporter->report;
    for (unsigned i = 0; i < exploration->findings->len; i++)
        finding_write_text(exploration->findings->pdata[i], reporter->request->colour, reporter->out);
    report->has_failed |= findings_count(exploration->findings, SEVERITY_ERROR) > 0;
    report->may_hang |= exploration->hang.kind != HANG_NONE;
    report->has_warning |= findings_count(exploration->findings, SEVERITY_WARNING) > 0;
    report->is_undecided |= findings_count(exploration->findings, SEVERITY_UNDECIDED) > 0;
    if (exploration->is_faulty || report->has_failed || reporter->request->sampling.runs)
        return;
    report->is_undecided |= !exploration_is_complete(exploration) || exploration_has_fault(exploration);
    if (exploration->obstacle.kind && exploration->obstacle.thread == NO_THREAD)
        g_string_append_printf(reporter->out, "%s: note: %s [undecided]\n", exploration->test->path,
                               exploration->obstacle.why);
}

void report_witness(const struct test_reporter *reporter)
{
    const struct litmus_request *request = reporter->request;
    const struct exploration *exploration = reporter->exploration;
    bool has_fault = exploration_has_fault(exploration);
    bool has_failed =
        has_fault || (exploration->sought_count && exploration->test->quantifier != QUANTIFIER_EXISTS);
    bool is_told =
        exploration_has_outcome(exploration) &&
        (request->witness == WITNESS_ALWAYS || (request->witness == WITNESS_ON_FAILURE && has_failed));
    reporter->report->has_failed |= has_failed && !has_fault;
    if (!is_told && !(request->traces && (has_fault || exploration->finals.count)))
        return;
    struct witness *own = NULL;
    if (!has_fault)
        own = witness_find(exploration, exploration->sought_count ? NULL : exploration_final(exploration, 0));
    else if (!exploration->test->launch)
        own = witness_of_fault(exploration);
    const struct witness *witness = own ? own : reporter->witness;
    if (is_told && witness)
        witness_write(witness, reporter->out);
    else if (is_told)
        g_string_append(reporter->out, "No witness is shown: the search for a short one reached its limit\n");
    if (request->traces && witness)
        reporter->report->trace = witness_trace(witness);
    witness_free(own);
}

void report_text(struct litmus_report *report, GBytes *text)
{
    g_string_append_len(report->text, text_of(text).start, (gssize)text_of(text).length);
}

void report_edits(const struct test_reporter *reporter)
{
    const struct litmus_request *request = reporter->request;
    struct litmus_report *report = reporter->report;
    g_autoptr(GBytes) repaired = NULL, minimized = NULL;
    if (request->repairs) {
        enum repair_verdict verdict =
            litmus_repair(reporter->exploration, &request->options, reporter->out, &repaired);
        report->is_undecided |= verdict == REPAIR_UNDECIDED;
        report->has_failed |= request->emits && verdict == REPAIR_IMPOSSIBLE;
    }
    if (request->minimizes)
        report->is_undecided |=
            !litmus_minimize(reporter->exploration, &request->options, reporter->out, &minimized);
    if (request->emits && (repaired || minimized))
        report_text(report, repaired ? repaired : minimized);
    else if (request->emits && reporter->exploration->test->launch)
        problems_add(&report->problems, reporter->exploration->test->path,
                     "nothing was written: that takes a change that could be decided, to plain assembly");
}
