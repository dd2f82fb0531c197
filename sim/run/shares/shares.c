#include "sim/run/shares/shares.h"

#include "base/rounding.h"
#include "base/threads.h"
#include "sim/run/memory/fork.h"
#include "sim/run/shares/claims.h"

/* In waves. Between these, a share grows as the root of the launch: each has a cost of its own. */
enum { LEAST_SHARE = 64, LARGEST_SHARE = 4096 };

struct share {
    struct shared_launch *sharing;
    struct share_claims claims;
    struct run_result *result; /* From when it has run until it is settled. */
};

struct shared_launch {
    const struct run_plan *plan;
    const struct dispatcher *whole;
    share_runner *runner;
    struct memory_past past;
    uint32_t size, count; /* A share's workgroups, and the shares. */
    pthread_t caller;
    atomic_bool is_in_vain;

    pthread_mutex_t lock;
    GPtrArray *codes; /* One for each thread. */
    struct share **shares;
    uint32_t taken, settled;
    struct settled_claims claims;
    uint64_t instructions;
    struct run_result *result; /* Of the last share that was settled. */
};

static void attach_claims(struct gpu *gpu, void *data)
{
    struct share *share = data;
    observe_claims(gpu, &share->claims, &share->sharing->is_in_vain);
}

static void show_progress(const struct run_progress *progress, void *context)
{
    struct shared_launch *sharing = context;
    const struct run_limits *limits = &sharing->plan->limits;
    pthread_mutex_lock(&sharing->lock);
    struct run_progress whole = {sharing->instructions + progress->instructions, progress->workgroups_done,
                                 sharing->whole->workgroups};
    pthread_mutex_unlock(&sharing->lock);
    limits->on_progress(&whole, limits->context);
}

static struct share *run_share(struct shared_launch *sharing, uint32_t index, struct code *code)
{
    struct share *share = g_new0(struct share, 1);
    share->sharing = sharing;
    share->claims.by_statement = sharing->plan->on_global_access;
    struct prepared_launch launch = *sharing->whole->launch;
    launch.launch.memory = memory_fork(&sharing->past);
    memory_consult_written(launch.launch.memory, sharing->past.memory);

    struct run_plan plan = *sharing->plan;
    plan.launch.memory = NULL;
    plan.policy = NULL;
    plan.on_global_access = NULL;
    plan.limits.on_progress =
        plan.limits.on_progress && pthread_equal(pthread_self(), sharing->caller) ? show_progress : NULL;
    plan.limits.context = sharing;
    struct dispatcher dispatcher;
    dispatcher_init(&dispatcher, &launch, code, &(struct problems){0}); /* The whole has fitted. */
    dispatcher_narrow(&dispatcher, index * sharing->size,
                      MIN((index + 1) * sharing->size, launch.workgroups));
    share->result = sharing->runner(&plan, &dispatcher, attach_claims, share);
    return share;
}

static void share_free(struct share *share)
{
    share_claims_clear(&share->claims);
    g_clear_pointer(&share->result, run_result_free);
    g_free(share);
}

/* The whole launch would only take as long again to meet the same limit. */
static bool ends_the_launch(const struct run_result *result)
{
    return result->has_met_a_limit && result->findings->len == 1 && !result->findings_allowed;
}

static bool is_sound(const struct share *share)
{
    const struct run_result *result = share->result;
    bool is_clean = result->finished && result->findings->len == 0 && !result->findings_allowed;
    return (is_clean || ends_the_launch(result)) && !share->claims.is_entangled &&
           memory_is_all_known(result->memory);
}

static bool has_ended(const struct shared_launch *sharing)
{
    return sharing->result && ends_the_launch(sharing->result);
}

/* In order, since a sum of floats depends on it. */
static void settle_ready_shares(struct shared_launch *sharing)
{
    while (!sharing->is_in_vain && sharing->settled < sharing->count && sharing->shares[sharing->settled]) {
        struct share *share = g_steal_pointer(&sharing->shares[sharing->settled++]);
        g_clear_pointer(&sharing->result, run_result_free);
        if (is_sound(share) && claims_settle(&sharing->claims, &share->claims, share->result->memory)) {
            sharing->instructions += share->result->instructions;
            sharing->result = g_steal_pointer(&share->result);
        }
        sharing->is_in_vain = !sharing->result || has_ended(sharing);
        share_free(share);
    }
}

static void *run_shares(void *context)
{
    struct shared_launch *sharing = context;
    const struct code *model = sharing->whole->code;
    struct code *code = g_new(struct code, 1);
    code_init(code, model->program, sharing->plan->launch.kernel, model->machine);
    pthread_mutex_lock(&sharing->lock);
    g_ptr_array_add(sharing->codes, code);
    while (!sharing->is_in_vain && sharing->taken < sharing->count) {
        uint32_t index = sharing->taken++;
        pthread_mutex_unlock(&sharing->lock);
        struct share *share = run_share(sharing, index, code);
        pthread_mutex_lock(&sharing->lock);
        sharing->shares[index] = share;
        settle_ready_shares(sharing);
    }
    pthread_mutex_unlock(&sharing->lock);
    return NULL;
}

/* Makes the last share's result that of them all. */
static void conclude(struct shared_launch *sharing)
{
    struct run_result *result = sharing->result;
    const struct prepared_launch *launch = sharing->whole->launch;
    memory_free(result->memory);
    result->memory = launch->launch.memory;
    result->owns_memory = !sharing->plan->launch.memory;
    claims_commit(&sharing->claims, sharing->plan, result->memory);
    result->instructions = sharing->instructions;
    result->shares = sharing->count;
    result->statements_run = 0;
    for (uint32_t i = result->kernel->first; i < result->kernel->end; i++) {
        bool has_run = false;
        for (unsigned k = 0; k < sharing->codes->len; k++)
            has_run |= ((const struct code *)sharing->codes->pdata[k])->by_statement[i] != NULL;
        result->statements_run += has_run;
    }
}

static void free_code(void *code)
{
    code_clear(code);
    g_free(code);
}

static bool may_be_shared(const struct run_plan *plan, const struct dispatcher *whole)
{
    const struct memory *memory = whole->launch->launch.memory;
    return plan->is_untimed && !plan->takes_long_way && !plan->seed && !plan->limits.max_instructions &&
           !whole->code->has_resisted_sharing && !launch_cluster_size(whole->launch) &&
           !memory->is_boundless && memory_is_all_known(memory);
}

struct run_result *run_in_shares(const struct run_plan *plan, const struct dispatcher *whole,
                                 share_runner *runner)
{
    unsigned waves = whole->launch->waves_per_workgroup;
    uint32_t size =
        CLAMP(4U << g_bit_storage(whole->workgroups * waves) / 2, LEAST_SHARE, LARGEST_SHARE) / waves;
    if (whole->workgroups < 2 * size || !may_be_shared(plan, whole))
        return NULL;
    struct shared_launch sharing = {plan,
                                    whole,
                                    runner,
                                    memory_past_new(whole->launch->launch.memory, false),
                                    size,
                                    divide_up(whole->workgroups, size),
                                    pthread_self(),
                                    .lock = PTHREAD_MUTEX_INITIALIZER,
                                    .codes = g_ptr_array_new_with_free_func(free_code)};
    sharing.shares = g_new0(struct share *, sharing.count);
    sharing.claims.memory = memory_fork(&sharing.past);
    threads_run(MIN(plan->threads, sharing.count), run_shares, &sharing);
    if (sharing.result)
        conclude(&sharing);
    whole->code->has_resisted_sharing = !sharing.result;

    for (uint32_t i = 0; i < sharing.count; i++)
        g_clear_pointer(&sharing.shares[i], share_free);
    g_free((void *)sharing.shares);
    settled_claims_clear(&sharing.claims);
    g_ptr_array_unref(sharing.codes);
    memory_past_clear(&sharing.past);
    return sharing.result;
}
