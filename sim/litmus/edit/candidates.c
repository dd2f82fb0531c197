#include "sim/litmus/edit/candidates.h"

#include "sim/litmus/model/kernel/roles.h"

struct edit_lister {
    const struct litmus_test *test;
    const struct model *model;
    bool is_choosy;
    GArray *edits;
};

static const struct access_site *site_of(const struct edit_lister *lister, const struct statement *statement)
{
    return &lister->model->automata[0]->sites[statement - lister->test->threads[0].written];
}

/* A kernel has no host to write back for, and most of its scalar loads are of arguments. */
static unsigned use_of(const struct edit_lister *lister, const struct statement *statement)
{
    enum unit unit = statement->instruction->opcode->unit;
    const struct model *model = lister->model;
    const struct access_site *site = model->is_kernel ? site_of(lister, statement) : NULL;
    if (site && unit == UNIT_SMEM && site->is_described && !site->issue)
        return 0;
    unsigned vector = USES_VECTOR | (!site || (model->switches & SWITCH_ACK_AT_L0) ? USES_WRITE_BACK : 0) |
                      (model->holds_stores ? USES_WRITE_BACK | USES_UNORDERED_WRITE_BACK : 0);
    enum action action = statement->instruction->opcode->action;
    if (action >= ACTION_ASYNC_TO_LDS && action <= ACTION_ASYNC_ARRIVE)
        return vector | USES_LDS | (unit == UNIT_TENSOR ? USES_TENSOR : USES_ASYNC);
    return (unit_is_vmem(unit) && unit != UNIT_SCRATCH ? vector : 0) |
           (unit == UNIT_DS || unit == UNIT_FLAT ? USES_LDS : 0) | (unit == UNIT_SMEM ? USES_SCALAR : 0);
}

/* What may go before an instruction, in the order of a full fence. */
static const struct insertion {
    const char *instruction;
    unsigned needs; /* enum use */
    bool is_scoped;
    bool is_cache_operation; /* It may be worth putting before an existing wait, which then covers it. */
} insertions[] = {
    {"s_wait_asynccnt 0", USES_ASYNC},
    {"s_wait_tensorcnt 0", USES_TENSOR},
    {"s_wait_storecnt 0", USES_UNORDERED_WRITE_BACK},
    {"global_wb", USES_WRITE_BACK, true, true},
    {"s_wait_storecnt 0", USES_VECTOR},
    {"s_wait_loadcnt 0", USES_VECTOR},
    {"s_wait_dscnt 0", USES_LDS},
    {"s_wait_kmcnt 0", USES_SCALAR},
    {"global_inv", USES_VECTOR, true, true},
    {"s_dcache_inv", USES_SCALAR, false, true},
    {"s_wait_loadcnt 0", USES_VECTOR},
    {"s_wait_kmcnt 0", USES_SCALAR},
};

/* To widen a kernel's plain access would make it an atomic, which hides a race and mends nothing. */
static bool may_widen(const struct edit_lister *lister, const struct statement *statement)
{
    if (!lister->test->launch || instruction_scope(statement->instruction) > SCOPE_CU ||
        statement->instruction->opcode->action == ACTION_ATOMIC)
        return true;
    return site_of(lister, statement)->roles & ROLE_POLL;
}

/* Such as what prints a failed assertion, which is most of a small HIP kernel's code. */
static bool is_in_device_library(const struct litmus_test *test, const struct statement *statement)
{
    const struct program *program = test->threads[0].program;
    const struct function *function =
        test->launch ? program_function_at(program, statement - program->statements) : NULL;
    static const char *const prefixes[] = {"__ockl_", "__ocml_", "__assert_fail", NULL};
    return function && span_starts_with_any(span_of(function->name), prefixes);
}

/* By what a search has seen a kernel's access do. */
static unsigned worth_ordering_at(const struct access_site *site)
{
    if (!site->is_described || site->is_request)
        return UINT_MAX;
    if (!site->issue)
        return 0;
    const struct request *request = site->issue->requests;
    bool is_local_data = request->is_data && request->path == PATH_LDS && !request_is_copy(request);
    return is_local_data ? USES_LDS | USES_ASYNC | USES_TENSOR : UINT_MAX;
}

/* The kinds of operation that are worth ordering before the statement. */
static unsigned worth_ordering(const struct edit_lister *lister, const struct statement *statement)
{
    enum action action = statement->instruction->opcode->action;
    if (!use_of(lister, statement))
        return action == ACTION_BARRIER_SIGNAL || action == ACTION_SOFT_FENCE ? UINT_MAX : 0;
    return lister->is_choosy ? worth_ordering_at(site_of(lister, statement)) : UINT_MAX;
}

/* Whether a cache operation is worth putting before the wait, by the nearest operation in one direction. */
static bool wait_adjoins(const struct edit_lister *lister, const struct statement *at,
                         const struct statement *limit)
{
    while (at != limit && !worth_ordering(lister, at) &&
           !action_accesses_memory(at->instruction->opcode->action))
        at += at < limit ? 1 : -1;
    return worth_ordering(lister, at) & USES_VECTOR;
}

static void list_thread_edits(const struct edit_lister *lister, unsigned t, enum scope widest)
{
    const struct litmus_thread *thread = &lister->test->threads[t];
    const struct liveness *reach = &lister->model->automata[t]->liveness;
    const struct statement *first = thread->written + (lister->test->launch ? reach->first : 0);
    const struct statement *end =
        thread->written + (lister->test->launch ? reach->end : thread->written_count);
    unsigned uses = 0;
    for (const struct statement *at = first; at < end; at++)
        uses |= use_of(lister, at);
    for (const struct statement *at = first; at < end; at++) {
        if (is_in_device_library(lister->test, at))
            continue;
        unsigned ordered = uses & worth_ordering(lister, at);
        bool starts_waits =
            at->instruction->opcode->action == ACTION_WAIT &&
            (at == first || at[-1].instruction->opcode->action != ACTION_WAIT) &&
            (!lister->is_choosy || wait_adjoins(lister, at, first) || wait_adjoins(lister, at, end - 1));
        for (const struct insertion *new = insertions; new < insertions + G_N_ELEMENTS(insertions); new++)
            if ((starts_waits && new->is_cache_operation ? uses : ordered) & new->needs) {
                struct edit edit = {EDIT_INSERT,
                                    t,
                                    at,
                                    new->instruction,
                                    new->is_scoped ? widest : SCOPE_CU,
                                    .inserts_wait = !new->is_cache_operation,
                                    new->needs};
                g_array_append_val(lister->edits, edit);
            }
        if (statement_has_scope(at) && instruction_scope(at->instruction) < widest && may_widen(lister, at)) {
            struct edit edit = {EDIT_RESCOPE, t, at, .scope = widest};
            g_array_append_val(lister->edits, edit);
        }
    }
}

GArray *repair_candidates(const struct model *model, bool is_choosy)
{
    const struct litmus_test *test = model->test;
    struct edit_lister lister = {test, model, is_choosy, g_array_new(FALSE, FALSE, sizeof(struct edit))};
    enum scope widest = SCOPE_DEV;
    for (unsigned t = 0; t < test->thread_count; t++)
        widest = test->threads[t].is_host ? SCOPE_SYS : widest;
    for (unsigned t = 0; t < (test->launch ? 1 : test->thread_count); t++)
        if (!test->threads[t].is_host)
            list_thread_edits(&lister, t, widest);
    return lister.edits;
}

bool shows_more_candidates(const struct model *original, const struct model *edited)
{
    const struct access_site *known = original->automata[0]->sites;
    for (uint32_t i = 0; i < edited->automata[0]->program->statement_count; i++) {
        const struct access_site *site = &edited->automata[0]->sites[i];
        if (edited->test->is_inserted[i])
            continue;
        if (site->issue && (worth_ordering_at(site) & ~worth_ordering_at(known)))
            return true;
        known++;
    }
    return false;
}
