/* The report on a litmus file. */
#include "base/input_bytes.h"
#include "sim/litmus/edit/trial.h"
#include "sim/litmus/language/data_races.h"
#include "sim/litmus/log.h"
#include "sim/litmus/read/reader.h"
#include "sim/litmus/report/sections.h"
#include "sim/litmus/search/search.h"

static bool is_ever_set(const struct model *model, const struct observable *observable)
{
    const GArray *initial = model->test->threads[observable->thread].registers;
    for (unsigned i = 0; i < initial->len; i++) {
        struct register_range range = g_array_index(initial, struct register_value, i).range;
        if ((unsigned)(observable->range.first - range.first) < range.count)
            return true;
    }
    return liveness_index(&model->automata[observable->thread]->liveness, observable->range.first) >= 0;
}

/* Most likely a typing error, and one that would make an outcome look impossible. */
static void report_unset_registers(const struct test_reporter *reporter)
{
    const struct litmus_test *test = reporter->exploration->test;
    for (unsigned i = 0; i < test->observables->len; i++) {
        const struct observable *observable = litmus_observable(test, i);
        if (observable->thread != NO_THREAD && !is_ever_set(reporter->exploration->model, observable))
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
        reporter->report->has_failed |= litmus_is_sought(test, intern_entry(&histogram.states, i));
    if (histogram.hung)
        g_string_append_printf(reporter->out, "%s: warning: %u of the runs did not end [possible-hang]\n",
                               test->path, histogram.hung);
    if (histogram.undecided)
        g_string_append_printf(reporter->out,
                               "%s: note: the timed machine could not finish %u of the runs [undecided]\n",
                               test->path, histogram.undecided);
    reporter->report->has_warning |= histogram.hung > 0;
    reporter->report->may_hang |= histogram.hung > 0;
    reporter->report->is_undecided |= histogram.undecided > 0;
    histogram_clear(&histogram);
}

static void write_racing_access(const struct litmus_test *test, const struct language_race *race,
                                unsigned index, const char *severity, GString *out)
{
    struct span text = text_of(test->source_text);
    uint32_t number = span_line_number(text, text.start + race->accesses[index].offset);
    g_string_append_printf(out, "%s:%u: %s: P%u's %s %s %s", test->source_path, number, severity,
                           race->accesses[index].thread, race->accesses[index].is_atomic ? "atomic" : "plain",
                           race->accesses[index].writes ? "write to" : "read of",
                           test->locations[race->location].name);
}

static void report_race(const struct test_reporter *reporter, const struct language_race *race)
{
    const struct litmus_test *test = reporter->exploration->test;
    reporter->report->is_undecided |= race->verdict == RACE_UNDECIDED;
    if (race->verdict == RACE_UNDECIDED)
        g_string_append_printf(reporter->out,
                               "%s: note: the search for a data race reached its limit (--max-states), so "
                               "there may be one [undecided]\n",
                               test->source_path);
    if (race->verdict != RACE_FOUND)
        return;
    reporter->report->has_warning = true;
    write_racing_access(test, race, 1, "warning", reporter->out);
    g_string_append_printf(
        reporter->out,
        " races with P%u%s, so the language promises nothing; the states are those of this code "
        "[data-race]\n",
        race->accesses[0].thread,
        race->accesses[0].is_atomic && race->accesses[1].is_atomic ? ", as a scope is too narrow" : "");
    write_racing_access(test, race, 0, "note", reporter->out);
    g_string_append(reporter->out, " does not happen before it\n");
}

static void report_exploration(const struct test_reporter *reporter)
{
    const struct litmus_request *request = reporter->request;
    const struct exploration *exploration = reporter->exploration;
    bool is_listed = !exploration->is_faulty && !request->emits;
    struct language_race race = {RACE_NONE};
    if (is_listed && request->sampling.runs) {
        report_samples(reporter);
    } else if (is_listed) {
        race = language_find_race(exploration->test, &request->options);
        log_write(exploration, race.verdict == RACE_FOUND, reporter->out);
    }
    size_t log_end = reporter->out->len;
    report_race(reporter, &race);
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

/* Says only what the replacements change. */
static void report_replacements(const struct test_reporter *reporter, const char *path, GBytes *bytes)
{
    struct litmus_options options = reporter->request->options;
    options.replacements = NULL;
    struct litmus_test *usual = litmus_read(path, bytes, &options, &reporter->report->problems);
    if (!usual)
        return;
    struct exploration *original = litmus_explore(usual, &options);
    g_autoptr(GString) words = g_string_new(NULL);
    enum harm harm = change_does_harm(original, reporter->exploration, words);
    reporter->report->has_failed = harm > HARM_UNDECIDED;
    reporter->report->is_undecided = harm == HARM_UNDECIDED;
    if (harm == HARM_UNDECIDED)
        g_string_append_printf(reporter->out, "%s: undecided, as a search was cut short\n", usual->name);
    else if (harm != HARM_NONE)
        g_string_append_printf(reporter->out, "%s breaks: %s\n", usual->name, words->str);
    if (harm > HARM_UNDECIDED && (reporter->request->witness == WITNESS_ALWAYS || reporter->request->traces))
        report_witness(reporter);
    exploration_free(original);
    litmus_test_free(usual);
}

void litmus_report(const char *path, GBytes *bytes, const struct litmus_request *request,
                   struct litmus_report *report)
{
    /* Sampling needs the search only for the faults that it meets on the way, so a short one will do. */
    enum { STATES_BEFORE_SAMPLING = 20000 };
    *report = report_new();
    g_autoptr(GBytes) read = bytes ? g_bytes_ref(bytes) : file_read_or_complain(path, &report->problems);
    struct litmus_test *test = read ? litmus_read(path, read, &request->options, &report->problems) : NULL;
    if (!test)
        return;
    report->replaced = test->replaced;
    bool compares = request->options.replacements && !request->emits;
    const struct machine *machine = request->sampling.machine;
    if (machine && machine->system != test->system) {
        problems_add(&report->problems, path, "this is a test for %s, which the machine '%s' does not run",
                     test->target->name, machine->name);
    } else if (request->emits && !request->repairs && !request->minimizes) {
        report_text(report, test->text);
    } else if (!compares || test->replaced) {
        struct litmus_options options = request->options;
        if (request->sampling.runs)
            options.max_states = MIN(litmus_max_states(&options), STATES_BEFORE_SAMPLING);
        struct exploration *exploration = litmus_explore(test, &options);
        struct test_reporter reporter = {request, exploration, report,
                                         request->emits ? report->remarks : report->text};
        if (compares)
            report_replacements(&reporter, path, read);
        else
            report_exploration(&reporter);
        exploration_free(exploration);
    }
    litmus_test_free(test);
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
