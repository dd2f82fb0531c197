#include "sim/litmus/report/single_run.h"

#include "sim/findings/rules/counters.h"
#include "sim/findings/rules/run.h"
#include "sim/run/memory/fork.h"
#include "sim/run/run.h"

/* Until a search has shown that it ends, a launch may never do so. */
enum { INSTRUCTIONS_BEFORE_SEARCH = 2000000 };

static bool is_wanted(const struct exploration *exploration, const struct finding *finding)
{
    if (finding->severity == SEVERITY_UNDECIDED)
        return exploration_is_complete(exploration);
    for (unsigned i = 0; i < exploration->findings->len; i++) {
        const struct finding *known = exploration->findings->pdata[i];
        if (known->rule == finding->rule && known->severity >= finding->severity)
            return false;
    }
    /* `run` takes GL1 for a cache, whatever the search was told. */
    bool depends_on_gl1 = finding->rule == &rule_stale_read || finding->rule == &rule_narrow_scope;
    return !(depends_on_gl1 && (exploration->model->switches & SWITCH_GL1_BUFFER));
}

static void run_once(struct single_run *run, uint64_t max_instructions)
{
    const struct launch *launch = run->launch;
    struct run_plan plan = {*launch,
                            machine_for_target(launch->program->target),
                            .is_untimed = true,
                            .limits.max_instructions = max_instructions,
                            .policy = run->policy,
                            .threads = 1};
    /* The search needs the memory as earlier launches left it. */
    struct memory_past past =
        launch->memory ? memory_past_new(launch->memory, false) : (struct memory_past){0};
    plan.launch.memory = launch->memory ? memory_fork(&past) : NULL;

    struct problems problems = {0};
    struct run_result *result = run_launch(&plan, &problems);
    g_clear_pointer(&run->findings, g_ptr_array_unref);
    run->findings = result ? g_ptr_array_ref(result->findings) : findings_new();
    run->has_met_a_limit = result && result->has_met_a_limit;
    if (!result)
        g_ptr_array_add(run->findings, finding_new(&rule_undecided, launch->program, launch->kernel->first,
                                                   NULL, "%s", problems.kept[0].message));
    problems_clear(&problems);
    g_clear_pointer(&result, run_result_free);
    g_clear_pointer(&plan.launch.memory, memory_free);
    memory_past_clear(&past);
}

struct single_run single_run_new(const struct launch *launch, const struct policy *policy)
{
    struct single_run run = {launch, policy};
    run_once(&run, INSTRUCTIONS_BEFORE_SEARCH);
    return run;
}

void single_run_add_findings(struct single_run *run, const struct exploration *exploration)
{
    if (run->has_met_a_limit && exploration_is_complete(exploration))
        run_once(run, 0);
    GPtrArray *wanted = findings_new();
    for (unsigned i = 0; i < run->findings->len; i++)
        if (is_wanted(exploration, run->findings->pdata[i]))
            g_ptr_array_add(wanted, finding_ref(run->findings->pdata[i]));
    g_ptr_array_extend_and_steal(exploration->findings, wanted);
}

void single_run_add_causes(const struct single_run *run, const struct exploration *exploration)
{
    for (unsigned i = 0, added = 0; i < run->findings->len; i++) {
        struct finding *finding = run->findings->pdata[i];
        if ((finding->rule == &rule_global_race || finding->rule == &rule_lds_race) &&
            finding->severity == SEVERITY_ERROR)
            g_ptr_array_insert(exploration->findings, added++, finding_ref(finding));
    }
}

void single_run_clear(struct single_run *run)
{
    g_ptr_array_unref(run->findings);
}
