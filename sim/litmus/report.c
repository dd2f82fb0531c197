#include "sim/litmus/report.h"

#include "sim/litmus/edit/minimize.h"
#include "sim/litmus/edit/repair.h"
#include "sim/litmus/edit/trial.h"
#include "sim/litmus/explain/buffers.h"
#include "sim/litmus/explain/timeline.h"
#include "sim/litmus/explain/words.h"
#include "sim/litmus/language/data_races.h"
#include "sim/litmus/log.h"
#include "sim/litmus/read/kernel.h"
#include "sim/litmus/read/reader.h"
#include "sim/litmus/search/search.h"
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
    report->may_hang |= exploration->hang.kind != HANG_NONE;
    report->has_warning |= findings_count(exploration->findings, SEVERITY_WARNING) > 0;
    report->is_undecided |= findings_count(exploration->findings, SEVERITY_UNDECIDED) > 0;
    if (exploration->is_faulty || reporter->request->sampling.runs)
        return;
    report->is_undecided |=
        !exploration_is_complete(exploration) || (exploration_has_fault(exploration) && !report->has_failed);
    if (exploration->obstacle.kind && exploration->obstacle.thread == NO_THREAD)
        g_string_append_printf(reporter->out, "%s: note: %s [undecided]\n", exploration->test->path,
                               exploration->obstacle.why);
}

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

static void report_witness(const struct test_reporter *reporter)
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
    struct witness *witness =
        has_fault
            ? witness_of_fault(exploration)
            : witness_find(exploration, exploration->sought_count ? NULL : exploration_final(exploration, 0));
    if (is_told && witness)
        witness_write(witness, reporter->out);
    else if (is_told)
        g_string_append(reporter->out, "No witness is shown: the search for a short one reached its limit\n");
    if (request->traces && witness)
        reporter->report->trace = witness_trace(witness);
    witness_free(witness);
}

static void write_racing_access(const struct litmus_test *test, const struct language_race *race,
                                unsigned index, const char *severity, GString *out)
{
    const char *text = text_of(test->source_text).start;
    struct span before = {text, race->accesses[index].offset + 1}, line;
    unsigned number = 0;
    while (span_next_line(&before, &line))
        number++;
    g_string_append_printf(out, "%s:%u: %s: P%u's %s %s %s", test->source_path, number, severity,
                           race->accesses[index].thread, race->accesses[index].is_atomic ? "atomic" : "plain",
                           race->accesses[index].writes ? "write to" : "read of",
                           test->locations[race->location].name);
}

static void report_race(const struct test_reporter *reporter, const struct language_race *race)
{
    const struct litmus_test *test = reporter->exploration->test;
    if (race->verdict == RACE_UNDECIDED)
        g_string_append_printf(
            reporter->out, "%s: note: the search for a data race reached its limit, so there may be one\n",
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
    else if (request->emits && reporter->exploration->test->launch)
        problems_add(&report->problems, reporter->exploration->test->path,
                     "nothing was written: that takes a change that could be decided, to plain assembly");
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
    *report = (struct litmus_report){g_string_sized_new(512), g_string_new(NULL)};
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
        emit(report, test->text);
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

static void write_sides(const char *name, const uint32_t sides[3], GString *out)
{
    g_string_append_printf(out, "%s %u", name, sides[0]);
    for (unsigned axis = 1; axis < (sides[2] > 1 ? 3U : sides[1] > 1 ? 2 : 1); axis++)
        g_string_append_printf(out, ",%u", sides[axis]);
}

static void write_kernel_verdict(const struct test_reporter *reporter)
{
    const struct litmus_test *test = reporter->exploration->test;
    const struct launch *launch = &test->launch->launch;
    g_autofree char *name = text_printable(span_of(test->name));
    g_string_append_printf(reporter->out, "%s on %s%s: ", name, test->target->name,
                           launch->program->target_assumed ? " (assumed)" : "");
    write_sides("grid", launch->grid, reporter->out);
    write_sides(", block", launch->block, reporter->out);
    if (launch_cluster_size(test->launch))
        write_sides(", cluster", test->launch->cluster, reporter->out);
    g_string_append_printf(reporter->out, ", %u wave%s%s\n", test->thread_count,
                           test->thread_count == 1 ? "" : "s",
                           test->holds_stores ? ""
                           : test->cu_mode    ? ", CU mode"
                                              : ", WGP mode");
    if (launch_assumes_arguments(launch))
        g_string_append(reporter->out,
                        "No --arg: values are zero, and each pointer has zeroed memory of its own.\n");
    g_string_append(reporter->out,
                    reporter->report->has_failed ? "Some execution of this launch goes wrong.\n"
                    : reporter->report->is_undecided
                        ? "Undecided: not every execution of this launch was explored.\n"
                        : "No execution of this launch traps, hangs, races or reads stale data.\n");
    if (reporter->request->options.expected.differences && !reporter->report->has_failed &&
        !reporter->report->is_undecided)
        g_string_append(reporter->out, "Each ends with the results that are expected.\n");
}

/* A search that finds nothing is a whole proof, so this one is kept short. */
static void blame_cache_operations(const struct litmus_test *test, const struct exploration *exploration)
{
    enum { MOST_STATES = 200000 };
    if (!test->holds_stores || exploration->is_faulty || exploration->obstacle.kind < OBSTACLE_TRAP ||
        (exploration->model->switches & SWITCH_ORDERED_CACHE_OPS))
        return;
    struct litmus_options options = exploration->options;
    options.switches |= SWITCH_ORDERED_CACHE_OPS;
    options.max_states = MIN(litmus_max_states(&options), MOST_STATES);
    struct exploration *ordered = litmus_explore(test, &options);
    if (exploration_is_complete(ordered) && !exploration_has_fault(ordered))
        finding_add_note(exploration->findings->pdata[exploration->findings->len - 1],
                         test->threads[0].program, exploration->obstacle.statement,
                         "this takes a global_wb or global_inv that loses its place among the wave's "
                         "accesses; LLVM 23 adds the waits against that, "
                         "which 22 lacks, and --model ordered-cache-ops assumes that none is needed");
    exploration_free(ordered);
}

static void report_kernel(const struct test_reporter *reporter)
{
    const struct exploration *exploration = reporter->exploration;
    report_findings(reporter);
    if (!exploration->is_faulty && !reporter->request->emits)
        report_witness(reporter);
    if (exploration->test->observables->len && !exploration->is_faulty)
        buffers_write(exploration, reporter->out);
    if (reporter->request->counts_states)
        g_string_append_printf(reporter->out, "Searched %u states\n", exploration->state_count);
    write_kernel_verdict(reporter);
    if (!exploration->is_faulty)
        report_edits(reporter);
}

/* Sizes of 0 can send all waves to one address. */
static void doubt_assumed_values(const struct prepared_launch *launch, const struct exploration *exploration)
{
    const struct obstacle *fault = &exploration->obstacle;
    if (!launch->layout.values_assumed || exploration->is_faulty || fault->kind < OBSTACLE_RACE ||
        place_space(fault->place) != SPACE_GLOBAL)
        return;
    struct finding *finding = exploration->findings->pdata[exploration->findings->len - 1];
    finding->severity = SEVERITY_WARNING;
    finding_add_note(finding, launch->launch.program, fault->statement,
                     "this may be only because the kernel's numbers were taken as 0; give them with --arg");
}

void litmus_report_kernel(const struct launch *launch, const struct policy *policy, const GArray *shown,
                          const struct litmus_request *request, struct litmus_report *report)
{
    *report = (struct litmus_report){g_string_sized_new(512), g_string_new(NULL)};
    GString *out = request->emits ? report->remarks : report->text;
    g_autofree char *objection = litmus_target_objection(launch->program->target);
    struct prepared_launch prepared;
    if (objection)
        problems_add(&report->problems, launch->program->path, "%s", objection);
    if (objection || !launch_prepare(&prepared, launch, &report->problems))
        return;
    uint64_t waves = (uint64_t)prepared.workgroups * prepared.waves_per_workgroup;
    for (unsigned i = 0; i < shown->len; i++)
        if (!litmus_buffer(&prepared.launch, g_array_index(shown, unsigned, i)))
            problems_add(&report->problems, launch->program->path,
                         "--show %u: that argument was not given as a buffer; they count from 0",
                         g_array_index(shown, unsigned, i));
    if (waves > LITMUS_MAX_THREADS) {
        g_string_append_printf(
            out,
            "%s: note: this launch has %" G_GUINT64_FORMAT
            " waves, and litmus explores at most %d; give a smaller --grid or --block [undecided]\n",
            launch->program->path, waves, LITMUS_MAX_THREADS);
        report->is_undecided = true;
    } else if (report->problems.count == 0) {
        struct litmus_test *test = litmus_of_kernel(&prepared, policy, shown);
        struct exploration *exploration = litmus_explore(test, &request->options);
        doubt_assumed_values(&prepared, exploration);
        blame_cache_operations(test, exploration);
        policy_apply(policy, launch->program, exploration->findings);
        report_kernel(&(struct test_reporter){request, exploration, report, out});
        exploration_free(exploration);
        litmus_test_free(test);
    }
    if (!launch->memory)
        memory_free(prepared.launch.memory);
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
