/* The report on a kernel's launch. */
#include "sim/litmus/read/kernel.h"
#include "sim/litmus/explain/advice.h"
#include "sim/litmus/explain/buffers.h"
#include "sim/litmus/explain/history.h"
#include "sim/litmus/report/sections.h"
#include "sim/litmus/report/single_run.h"
#include "sim/litmus/search/search.h"

static void write_sides(const char *name, const uint32_t sides[3], GString *out)
{
    g_string_append_printf(out, "%s %u", name, sides[0]);
    for (unsigned axis = 1; axis < (sides[2] > 1 ? 3U : sides[1] > 1 ? 2 : 1); axis++)
        g_string_append_printf(out, ",%u", sides[axis]);
}

static void write_kernel_verdict(const struct test_reporter *reporter, bool has_grid)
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
    g_string_append_printf(reporter->out, ", %u wave%s%s\n", test->thread_count, plural(test->thread_count),
                           test->holds_stores ? ""
                           : test->cu_mode    ? ", CU mode"
                                              : ", WGP mode");
    if (launch_assumes_arguments(launch))
        g_string_append(reporter->out,
                        "No --arg: values are zero, and each pointer has zeroed memory of its own.\n");
    if (!has_grid && !reporter->report->has_failed)
        g_string_append(reporter->out,
                        "No --grid: there is one workgroup, so nothing is shown about several.\n");
    g_string_append(reporter->out,
                    reporter->report->has_failed ? "Some execution of this launch goes wrong.\n"
                    : reporter->report->is_undecided
                        ? "Undecided: not every execution of this launch was explored.\n"
                        : "No execution of this launch traps, hangs, races or reads stale data.\n");
    bool is_proved = !reporter->report->has_failed && !reporter->report->is_undecided;
    if (is_proved && reporter->exploration->options.switches != reporter->request->options.switches)
        g_string_append(
            reporter->out,
            "That holds if cache operations keep their place. Compile with clang 23 to be sure of it.\n");
    if (is_proved && reporter->request->options.expected.differences)
        g_string_append(reporter->out, "Each ends with the results that are expected.\n");
}

static struct finding *finding_of_fault(const struct exploration *exploration)
{
    return exploration->findings->pdata[exploration->findings->len - 1];
}

static bool is_compiled(const struct exploration *exploration)
{
    const struct litmus_test *test = exploration->test;
    return litmus_language(test, test->launch->launch.kernel->entry) != NULL;
}

/* LLVM 22 takes gfx1250's cache operations to keep their place, as its guide says, and LLVM 23 does not. So
 * the launch is searched that way too, and a fault that remains is the better one to tell. If none does and
 * the code is a compiler's, its author has nothing to mend, and gets a warning. Returns that search if it
 * takes the place of the first, and otherwise NULL. */
static struct exploration *look_past_cache_operations(const struct litmus_test *test,
                                                      const struct exploration *first)
{
    enum { STATES_FOR_A_NOTE = 200000 };
    if (!test->holds_stores || first->is_faulty || !exploration_has_fault(first) ||
        (first->model->switches & SWITCH_ORDERED_CACHE_OPS))
        return NULL;
    struct litmus_options options = first->options;
    options.switches |= SWITCH_ORDERED_CACHE_OPS;
    options.max_states =
        MIN(litmus_max_states(&options), is_compiled(first) ? UINT32_MAX : STATES_FOR_A_NOTE);
    struct exploration *ordered = litmus_explore(test, &options);
    if (ordered->is_faulty || exploration_has_fault(ordered))
        return ordered;
    struct finding *finding = finding_of_fault(first);
    if (exploration_is_complete(ordered))
        finding_add_note(finding, test->threads[0].program, finding->place.statement,
                         "this takes a global_wb or global_inv that loses its place among the wave's "
                         "accesses; LLVM 23 adds the waits against that, which 22 lacks, and "
                         "--model ordered-cache-ops assumes that none is needed");
    if (exploration_is_complete(ordered) && is_compiled(first)) {
        finding->severity = SEVERITY_WARNING;
        g_ptr_array_add(ordered->findings, finding_ref(finding));
        return ordered;
    }
    exploration_free(ordered);
    return NULL;
}

/* The `first` search is of the machine that the user chose. Edits start from that, unless they would then
 * mend the compiler along with a fault of the source. */
static void report_kernel_edits(struct test_reporter reporter, const struct exploration *first)
{
    struct litmus_request request = *reporter.request;
    if (!exploration_has_fault(reporter.exploration) || !is_compiled(first))
        reporter.exploration = first;
    request.options.switches = reporter.exploration->options.switches;
    reporter.request = &request;
    report_edits(&reporter);
}

static void report_kernel(const struct test_reporter *reporter, const struct exploration *first,
                          struct single_run *run)
{
    const struct exploration *exploration = reporter->exploration;
    bool has_gone_wrong = exploration->is_faulty || exploration_has_fault(exploration);
    if (!has_gone_wrong)
        single_run_add_findings(run, exploration);
    else if (!exploration->is_faulty && exploration->obstacle.kind < OBSTACLE_RACE)
        single_run_add_causes(run, exploration);
    report_findings(reporter);
    if (!exploration->is_faulty && !reporter->request->emits)
        report_witness(reporter);
    if (exploration->test->observables->len && !exploration->is_faulty)
        buffers_write(exploration, reporter->out);
    if (reporter->request->counts_states)
        g_string_append_printf(reporter->out, "Searched %u states\n", exploration->state_count);
    write_kernel_verdict(reporter, run->launch->grid[0] != 0);
    /* Edits are judged by searching, which does not show what only the single run has found. */
    if (has_gone_wrong ? !exploration->is_faulty : !reporter->report->has_failed)
        report_kernel_edits(*reporter, first);
    else if (reporter->request->repairs || reporter->request->minimizes)
        g_string_append(reporter->out, "Nothing was repaired or minimized: mend the error above first.\n");
}

/* Sizes of 0 can send all waves to one address. */
static void doubt_assumed_values(const struct prepared_launch *launch, const struct exploration *exploration)
{
    const struct obstacle *fault = &exploration->obstacle;
    if (!launch->layout.values_assumed || exploration->is_faulty || fault->kind < OBSTACLE_RACE ||
        place_space(fault->place) != SPACE_GLOBAL)
        return;
    struct finding *finding = finding_of_fault(exploration);
    finding->severity = SEVERITY_WARNING;
    finding_add_note(finding, launch->launch.program, fault->statement,
                     "this may be only because the kernel's numbers were taken as 0; give them with --arg");
}

/* It frees the test. */
static void explore_launch(const struct launch *launch, struct litmus_test *test,
                           struct test_reporter reporter)
{
    /* Once the launch is known to go wrong, the search has only a witness to add. */
    enum { STATES_FOR_A_WITNESS = 50000 };
    const struct litmus_request *request = reporter.request;
    struct single_run run = single_run_new(launch, test->policy);
    struct litmus_options options = request->options;
    if (findings_count(run.findings, SEVERITY_ERROR) && !options.max_states && !options.switches &&
        !request->repairs && !test->observables->len)
        options.max_states = STATES_FOR_A_WITNESS;
    struct exploration *first = litmus_explore(test, &options),
                       *second = look_past_cache_operations(test, first);
    const struct exploration *exploration = reporter.exploration = second ? second : first;
    struct witness *witness =
        !exploration->is_faulty && exploration_has_fault(exploration) ? witness_of_fault(exploration) : NULL;
    if (witness) {
        witness_follow_waves(witness);
        witness_advise(witness, finding_of_fault(exploration));
    }
    doubt_assumed_values(test->launch, exploration);
    policy_apply(test->policy, launch->program, exploration->findings);
    reporter.witness = witness;
    report_kernel(&reporter, first, &run);
    witness_free(witness);
    single_run_clear(&run);
    exploration_free(first);
    exploration_free(second);
    litmus_test_free(test);
}

void litmus_report_kernel(const struct launch *launch, const struct policy *policy, const GArray *shown,
                          const struct litmus_request *request, struct litmus_report *report)
{
    *report = report_new();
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
        explore_launch(launch, litmus_of_kernel(&prepared, policy, shown),
                       (struct test_reporter){request, NULL, report, out});
    }
    if (!launch->memory)
        memory_free(prepared.launch.memory);
}
