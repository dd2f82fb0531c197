#include "sim/litmus/read/kernel.h"

static void add_wave(struct litmus_test *test, unsigned workgroup, unsigned index)
{
    const struct prepared_launch *launch = test->launch;
    struct program *program = (struct program *)launch->launch.program;
    unsigned engine = 0;
    while (engine < workgroup && !launch_shares_cluster(launch, engine, workgroup))
        engine++;
    struct litmus_thread *thread = &test->threads[test->thread_count++];
    *thread =
        (struct litmus_thread){.program = program,
                               .written = program->statements,
                               .written_count = program->statement_count,
                               .workgroup = workgroup,
                               .engine = engine,
                               .cu = workgroup * test->cus_per_workgroup + index % test->cus_per_workgroup};
    g_snprintf(thread->name, sizeof thread->name, "wave %u of workgroup %u", index, workgroup);
    if (launch->waves_per_workgroup > 1)
        g_snprintf(thread->label, sizeof thread->label, "WG%u.%u", workgroup, index);
    else
        g_snprintf(thread->label, sizeof thread->label, "WG%u", workgroup);
}

struct litmus_test *litmus_of_kernel(const struct prepared_launch *launch, const struct policy *policy,
                                     const GArray *shown)
{
    static const struct proposition always = {PROPOSITION_AND};
    const struct program *program = launch->launch.program;
    g_assert(launch->workgroups * launch->waves_per_workgroup <= LITMUS_MAX_THREADS);
    struct litmus_test *test = litmus_test_new(program->path, NULL, program->target);
    test->name = *launch->launch.kernel->title ? launch->launch.kernel->title : program->path;
    test->cu_mode = !launch->wgp_mode;
    test->launch = launch;
    test->policy = policy;
    test->quantifier = QUANTIFIER_FORALL;
    test->condition = &always;
    test->workgroup_count = launch->workgroups;
    test->cus_per_workgroup =
        workgroup_scope(test->system, launch->wgp_mode) > SCOPE_CU ? launch->waves_per_workgroup : 1;
    for (unsigned workgroup = 0; workgroup < launch->workgroups; workgroup++)
        for (unsigned index = 0; index < launch->waves_per_workgroup; index++)
            add_wave(test, workgroup, index);
    for (unsigned i = 0; shown && i < shown->len; i++)
        g_array_append_val(
            test->observables,
            ((struct observable){.thread = NO_THREAD, g_array_index(shown, unsigned, i), .is_shown = true}));
    return test;
}
