#include "sim/slack/savings.h"

#include "base/sorted.h"
#include "sim/check/check.h"
#include "sim/findings/rules/optional.h"
#include "sim/run/machine/code.h"
#include "sim/run/memory/fork.h"

struct trial_outcome {
    bool finished;
    uint64_t cycles;
    unsigned faults;
};

/* `loosening` may be NULL. If `held` is not, it gets the statements of the waits that held a wave. */
static struct trial_outcome try_launch(struct run_plan plan, struct memory_past *past,
                                       const struct repair *loosening, GHashTable *held)
{
    struct code code;
    code_init(&code, plan.launch.program, plan.launch.kernel, &plan.machine);
    if (loosening)
        code_replace_wait(&code, loosening->statement, &loosening->wait);
    plan.code = &code;
    plan.trace = NULL;
    plan.on_global_access = NULL;
    plan.launch.memory = past->memory ? memory_fork(past) : NULL;
    struct problems problems = {0}; /* The launch itself will have them too. */
    struct run_result *result = run_launch(&plan, &problems);
    struct trial_outcome outcome = {0};
    if (result) {
        outcome = (struct trial_outcome){result->finished, result->cycles,
                                         findings_count(result->findings, SEVERITY_ERROR) +
                                             findings_count(result->findings, SEVERITY_WARNING)};
        for (unsigned i = 0; held && i < result->profile->waits->len; i++) {
            const struct wait_cost *wait = &g_array_index(result->profile->waits, struct wait_cost, i);
            if (wait->cycles > 0)
                g_hash_table_add(held, GUINT_TO_POINTER(wait->statement));
        }
        run_result_free(result);
    }
    g_clear_pointer(&plan.launch.memory, memory_free);
    problems_clear(&problems);
    code_clear(&code);
    return outcome;
}

/* The reports of the kernel, and of any other function in which a wait held a wave. */
static GArray *check_for_slack(const struct launch *launch, GHashTable *held)
{
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    g_hash_table_add(functions, (void *)launch->kernel);
    GHashTableIter each;
    g_hash_table_iter_init(&each, held);
    for (void *statement; g_hash_table_iter_next(&each, &statement, NULL);)
        g_hash_table_add(functions,
                         (void *)program_function_at(launch->program, GPOINTER_TO_UINT(statement)));
    return check_program(launch->program,
                         &(struct check_options){.slack = true, .repairs = true, .only = functions});
}

static void clear_slack_wait(void *wait)
{
    g_free(((struct slack_wait *)wait)->enough);
}

static int compare_savings(const void *left, const void *right)
{
    const struct slack_wait *a = left, *b = right;
    return a->breaks != b->breaks ? a->breaks - b->breaks : COMPARE(b->saved, a->saved);
}

static GArray *measure(const struct run_plan *plan, struct memory_past *past, struct trial_outcome before,
                       GHashTable *held)
{
    GArray *waits = g_array_new(FALSE, FALSE, sizeof(struct slack_wait));
    g_array_set_clear_func(waits, clear_slack_wait);
    g_autoptr(GArray) reports = check_for_slack(&plan->launch, held);
    for (unsigned i = 0; i < reports->len; i++) {
        const GArray *repairs = g_array_index(reports, struct function_report, i).repairs;
        for (unsigned k = 0; k < repairs->len; k++) {
            const struct repair *repair = &g_array_index(repairs, struct repair, k);
            if (repair->rule != &rule_slack)
                continue;
            g_auto(GStrv) lines = wait_instructions(plan->launch.program->target, &repair->wait);
            struct slack_wait wait = {repair->statement, g_strjoinv(" and ", lines),
                                      g_hash_table_contains(held, GUINT_TO_POINTER(repair->statement))};
            struct trial_outcome after = wait.is_measured ? try_launch(*plan, past, repair, NULL) : before;
            wait.saved = after.finished ? (int64_t)before.cycles - (int64_t)after.cycles : 0;
            wait.breaks = !after.finished || after.faults > before.faults;
            g_array_append_val(waits, wait);
        }
    }
    g_array_sort(waits, compare_savings);
    return waits;
}

GArray *slack_savings(const struct run_plan *plan, uint64_t least_cycles)
{
    if (!machine_can_run(plan->launch.program->target))
        return NULL;
    struct memory_past past = {0};
    if (plan->launch.memory)
        past = memory_past_new(plan->launch.memory, false);
    g_autoptr(GHashTable) held = g_hash_table_new(NULL, NULL);
    struct trial_outcome before = try_launch(*plan, &past, NULL, held);
    GArray *waits =
        before.finished && before.cycles >= least_cycles ? measure(plan, &past, before, held) : NULL;
    memory_past_clear(&past);
    return waits;
}
