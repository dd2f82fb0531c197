#include "sim/litmus/report.h"

#include "sim/litmus/edit/minimize.h"
#include "sim/litmus/edit/repair.h"
#include "sim/litmus/explain/timeline.h"
#include "sim/litmus/explain/words.h"
#include "sim/litmus/log.h"
#include "sim/litmus/read/reader.h"
#include "sim/litmus/search.h"
#include "traces/finding_text.h"

struct test_reporter {
    const struct litmus_request *request;
    const struct exploration *exploration;
    struct litmus_report *report;
    GString *out; /* For explanations. */
};

static void report_findings(const struct test_reporter *reporter)
{
    const struct exploration *exploration = reporter->exploration;
    struct litmus_report *report = reporter->report;
    for (unsigned i = 0; i < exploration->findings->len; i++)
        finding_write_text(exploration->findings->pdata[i], reporter->request->colour, reporter->out);
    report->has_failed |= findings_count(exploration->findings, SEVERITY_ERROR) > 0;
    report->has_warning |= findings_count(exploration->findings, SEVERITY_WARNING) > 0;
    report->is_undecided |= findings_count(exploration->findings, SEVERITY_UNDECIDED) > 0;
    if (exploration->is_faulty || reporter->request->sampling.runs)
        return;
    report->is_undecided |= !exploration_is_complete(exploration);
    if (!exploration_is_complete(exploration) && exploration->obstacle.thread == NO_THREAD)
        g_string_append_printf(reporter->out, "%s: note: %s [undecided]\n", exploration->test->path,
                               exploration->obstacle.why);
}

/* Most likely a typing error, and one that would make an outcome look impossible. */
static void report_unset_registers(const struct test_reporter *reporter)
{
    const struct litmus_test *test = reporter->exploration->test;
    for (unsigned i = 0; i < test->observables->len; i++) {
        const struct observable *observable = litmus_observable(test, i);
        if (observable->thread != NO_THREAD &&
            !control_sets(&reporter->exploration->model->controls[observable->thread],
                          observable->range.first))
            g_string_append_printf(reporter->out, "%s: note: P%u never sets %s, so it is always 0\n",
                                   test->path, observable->thread, observable->name);
    }
}

static void report_samples(const struct test_reporter *reporter)
{
    const struct litmus_test *test = reporter->exploration->test;
    struct histogram histogram = litmus_sample(reporter->exploration->model, &reporter->request->sampling);
    log_write_histogram(test, &histogram, reporter->out);
    for (uint32_t i = 0; i < histogram.states.count && test->quantifier != QUANTIFIER_EXISTS; i++)
        reporter->report->has_failed |= litmus_is_sought(test, histogram.states.entries[i]);
    if (histogram.hung)
        g_string_append_printf(reporter->out, "%s: warning: %u of the runs did not end [possible-hang]\n",
                               test->path, histogram.hung);
    if (histogram.undecided)
        g_string_append_printf(reporter->out,
                               "%s: note: the timed machine could not finish %u of the runs [undecided]\n",
                               test->path, histogram.undecided);
    reporter->report->has_warning |= histogram.hung > 0;
    reporter->report->is_undecided |= histogram.undecided > 0;
    histogram_clear(&histogram);
}

static void report_witness(const struct test_reporter *reporter)
{
    const struct litmus_request *request = reporter->request;
    const struct exploration *exploration = reporter->exploration;
    bool has_failed = exploration->sought_count && exploration->test->quantifier != QUANTIFIER_EXISTS;
    bool is_told = exploration->sought_count && (request->witness == WITNESS_ALWAYS ||
                                                 (request->witness == WITNESS_ON_FAILURE && has_failed));
    reporter->report->has_failed |= has_failed;
    if (!is_told && !(request->traces && exploration->finals.count))
        return;
    const uint64_t *state = exploration->sought_count ? NULL : exploration_final(exploration, 0);
    struct witness *witness = witness_find(exploration, &request->options, state);
    if (is_told && witness)
        witness_write(witness, reporter->out);
    else if (is_told)
        g_string_append(reporter->out, "No witness is shown: the search for a short one reached its limit\n");
    if (request->traces && witness)
        reporter->report->trace = witness_trace(witness);
    witness_free(witness);
}

static void emit(struct litmus_report *report, GBytes *text)
{
    g_string_append_len(report->text, text_of(text).start, (gssize)text_of(text).length);
}

static void report_edits(const struct test_reporter *reporter)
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
        emit(report, repaired ? repaired : minimized);
}

static void report_exploration(const struct test_reporter *reporter)
{
    const struct litmus_request *request = reporter->request;
    const struct exploration *exploration = reporter->exploration;
    bool is_listed = !exploration->is_faulty && !request->emits;
    if (is_listed && request->sampling.runs)
        report_samples(reporter);
    else if (is_listed)
        log_write(exploration, reporter->out);
    size_t log_end = reporter->out->len;
    report_findings(reporter);
    report_unset_registers(reporter);
    if (request->counts_states)
        g_string_append_printf(reporter->out, "Searched %u states\n", exploration->state_count);
    if (is_listed && !request->sampling.runs)
        report_witness(reporter);
    if (!exploration->is_faulty)
        report_edits(reporter);
    if (reporter->out->len > log_end && !request->emits)
        g_string_append_c(reporter->out, '\n');
}

void litmus_report(const char *path, const struct litmus_request *request, struct litmus_report *report)
{
    /* Sampling needs the search only for the faults that it meets on the way, so a short one will do. */
    enum { STATES_BEFORE_SAMPLING = 20000 };
    *report = (struct litmus_report){g_string_sized_new(512), g_string_new(NULL)};
    g_autoptr(GBytes) bytes = file_read_or_complain(path, &report->problems);
    struct litmus_test *test = bytes ? litmus_read(path, bytes, &request->options, &report->problems) : NULL;
    if (!test)
        return;
    if (request->emits && !request->repairs && !request->minimizes) {
        emit(report, test->text);
    } else {
        struct litmus_options options = request->options;
        if (request->sampling.runs)
            options.max_states = MIN(litmus_max_states(&options), STATES_BEFORE_SAMPLING);
        struct exploration *exploration = litmus_explore(test, &options);
        report_exploration(&(struct test_reporter){request, exploration, report,
                                                   request->emits ? report->remarks : report->text});
        exploration_free(exploration);
    }
    litmus_test_free(test);
}

void litmus_report_clear(struct litmus_report *report)
{
    g_string_free(report->text, TRUE);
    g_string_free(report->remarks, TRUE);
    problems_clear(&report->problems);
    trace_free(report->trace);
}

struct trace *litmus_trace(const char *path, GBytes *bytes, const struct litmus_options *options,
                           struct problems *problems)
{
    struct litmus_test *test = litmus_read(path, bytes, options, problems);
    if (!test)
        return NULL;
    struct exploration *exploration = litmus_explore(test, options);
    struct litmus_report report = {0};
    struct litmus_request request = {*options, .witness = WITNESS_NEVER, .traces = true};
    if (!exploration->is_faulty)
        report_witness(&(struct test_reporter){&request, exploration, &report});
    if (!report.trace)
        problems_add(problems, path, "the test has no execution to show; 'wavesim litmus' says why");
    exploration_free(exploration);
    litmus_test_free(test);
    return report.trace;
}
