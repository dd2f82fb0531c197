#include "sim/run/seeds.h"

#include "base/threads.h"
#include "sim/run/machine/holds.h"
#include "sim/run/memory/fork.h"

#include <inttypes.h>
#include <stdatomic.h>

struct seed_job {
    struct run_plan plan;
    struct memory_past past; /* If the plan brings its memory. */
    atomic_uint next;
    atomic_uint last;     /* Once a run has met a limit, the later ones would only meet it again. */
    GPtrArray **findings; /* By run. */
};

static uint64_t seed_of(const struct seed_job *job, uint32_t run)
{
    return run == 0 ? job->plan.seed : MAX(job->plan.seed, FIRST_HOLDING_SEED - 1) + run;
}

static struct run_result *run_one(struct seed_job *job, struct run_plan plan, uint32_t run,
                                  struct problems *problems)
{
    plan.seed = seed_of(job, run);
    struct run_result *result = run_launch(&plan, problems);
    if (result)
        job->findings[run] = g_ptr_array_ref(result->findings);
    unsigned last = job->last;
    while ((!result || result->has_met_a_limit) && run < last &&
           !atomic_compare_exchange_weak(&job->last, &last, run))
        continue;
    return result;
}

static void *run_the_rest(void *data)
{
    struct seed_job *job = data;
    struct run_plan plan = job->plan;
    plan.limits.on_progress = NULL;
    plan.trace = NULL;
    plan.code = NULL;
    plan.on_global_access = NULL;
    for (uint32_t run; (run = job->next++) <= job->last;) {
        struct problems problems = {0}; /* The first run has them too. */
        plan.launch.memory = job->past.memory ? memory_fork(&job->past) : NULL;
        struct run_result *result = run_one(job, plan, run, &problems);
        g_clear_pointer(&result, run_result_free);
        g_clear_pointer(&plan.launch.memory, memory_free);
        problems_clear(&problems);
    }
    return NULL;
}

static bool have_one_cause(const struct finding *a, const struct finding *b)
{
    return a->rule == b->rule && a->severity >= b->severity &&
           (a->place.statement == b->place.statement || b->severity == SEVERITY_UNDECIDED);
}

/* Returns the seed of the first of the gravest. */
static uint64_t merge_findings(const struct seed_job *job, const struct program *program, GPtrArray *merged)
{
    const struct finding *gravest = NULL;
    for (uint32_t run = 0; run <= job->last; run++)
        for (unsigned i = 0, earlier = merged->len; job->findings[run] && i < job->findings[run]->len; i++) {
            struct finding *finding = job->findings[run]->pdata[i];
            unsigned alike = 0;
            while (alike < earlier && !have_one_cause(merged->pdata[alike], finding))
                alike++;
            if (alike < earlier)
                continue;
            finding->has_seed = true;
            finding->seed = seed_of(job, run);
            finding_add_note(finding, program, finding->place.statement, "--seed %" PRIu64 " shows this",
                             finding->seed);
            g_ptr_array_add(merged, finding_ref(finding));
            gravest = gravest && gravest->severity >= finding->severity ? gravest : finding;
        }
    findings_sort(merged);
    return gravest ? gravest->seed : job->plan.seed;
}

static void retrace(struct run_result *result, struct run_plan plan, uint64_t seed, struct problems *problems)
{
    plan.seed = seed;
    struct run_result *traced = run_launch(&plan, problems);
    trace_free(result->trace);
    result->trace = g_steal_pointer(&traced->trace);
    run_result_free(traced);
}

/* The plan's own run comes last if it changes the memory that the others start from. */
static struct run_result *run_all(struct seed_job *job, unsigned threads, struct problems *problems)
{
    struct threads helpers = threads_start(MAX(threads, 1) - 1, run_the_rest, job);
    struct run_result *result = job->past.memory ? NULL : run_one(job, job->plan, 0, problems);
    run_the_rest(job);
    threads_join(&helpers);
    return job->past.memory ? run_one(job, job->plan, 0, problems) : result;
}

struct run_result *run_seeds(const struct run_plan *plan, uint32_t count, struct problems *problems)
{
    g_assert(count > 0);
    g_autofree GPtrArray **findings = g_new0(GPtrArray *, count);
    struct seed_job job = {*plan, .next = 1, .last = count - 1, .findings = findings};
    if (plan->launch.memory)
        job.past = memory_past_new(plan->launch.memory, false);
    struct run_result *result = run_all(&job, MIN(plan->threads, count), problems);
    memory_past_clear(&job.past);
    if (result) {
        g_ptr_array_unref(result->findings);
        result->findings = findings_new();
        result->schedules = job.last + 1;
        uint64_t seed = merge_findings(&job, result->program, result->findings);
        if (result->trace && result->owns_memory && seed != plan->seed)
            retrace(result, *plan, seed, problems);
    }
    for (uint32_t run = 0; run < count; run++)
        g_clear_pointer(&findings[run], g_ptr_array_unref);
    return result;
}
