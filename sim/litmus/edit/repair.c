/* A set of edits that fails shows that some edit outside it is needed. So a failed set is grown until any
 * further edit would succeed, and what is left over becomes a demand. The smallest set that meets all demands
 * so far is tried next; once it succeeds, no smaller one can. */
#include "sim/litmus/edit/repair.h"

#include "base/sorted.h"
#include "sim/litmus/edit/trial.h"
#include "sim/litmus/model/kernel/roles.h"
#include "traces/user_source.h"

/* Meeting the demands is a hitting-set problem, so it needs a limit of its own. */
enum { MAX_COVER_STEPS = 5000000 };
/* A set that is being grown is searched for so many states, and so many times those of the original. */
enum { GROWING_STATES = 2000, GROWING_FACTOR = 4 };

struct repair_search {
    const struct litmus_test *test;
    struct model *model;
    struct litmus_options options;
    GArray *edits;
    GPtrArray *demands; /* Arrays of indices into `edits`, of which one must be applied. */
    uint32_t cover_steps_left, states_for_growing;
    uint64_t effort_left;
    bool is_undecided;
};

enum use {
    USES_VECTOR = 1,
    USES_LDS = 2,
    USES_SCALAR = 4,
    USES_WRITE_BACK = 8,
    USES_UNORDERED_WRITE_BACK = 16,
    USES_ASYNC = 32,
    USES_TENSOR = 64
};

/* A kernel has no host to write back for, and most of its scalar loads are of arguments. */
static unsigned use_of(const struct repair_search *repair, const struct statement *statement)
{
    enum unit unit = statement->instruction->opcode->unit;
    const struct model *model = repair->model;
    const struct access_site *site =
        model->is_kernel ? &model->automata[0]->sites[statement - repair->test->threads[0].written] : NULL;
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
static bool may_widen(const struct repair_search *repair, const struct statement *statement)
{
    if (!repair->test->launch || instruction_scope(statement->instruction) > SCOPE_CU ||
        statement->instruction->opcode->action == ACTION_ATOMIC)
        return true;
    return repair->model->automata[0]->sites[statement - repair->test->threads[0].written].roles & ROLE_POLL;
}

/* Such as what prints a failed assertion, which is most of a small HIP kernel's code. */
static bool is_in_device_library(const struct litmus_test *test, const struct statement *statement)
{
    const struct program *program = test->threads[0].program;
    const struct function *function =
        test->launch ? program_function_at(program, statement - program->statements) : NULL;
    return function && !function->is_kernel && g_str_has_prefix(function->name, "__");
}

static void list_thread_edits(struct repair_search *repair, unsigned t, enum scope widest)
{
    const struct litmus_thread *thread = &repair->test->threads[t];
    const struct liveness *reach = &repair->model->automata[t]->liveness;
    const struct statement *first = thread->written + (repair->test->launch ? reach->first : 0);
    const struct statement *end =
        thread->written + (repair->test->launch ? reach->end : thread->written_count);
    unsigned uses = 0;
    for (const struct statement *at = first; at < end; at++)
        uses |= use_of(repair, at);
    for (const struct statement *at = first; at < end; at++) {
        if (is_in_device_library(repair->test, at))
            continue;
        enum action action = at->instruction->opcode->action;
        bool is_ordered =
            use_of(repair, at) || action == ACTION_BARRIER_SIGNAL || action == ACTION_SOFT_FENCE;
        bool starts_waits =
            action == ACTION_WAIT && (at == first || at[-1].instruction->opcode->action != ACTION_WAIT);
        for (const struct insertion *new = insertions; new < insertions + G_N_ELEMENTS(insertions); new++)
            if ((uses & new->needs) && (is_ordered || (starts_waits && new->is_cache_operation))) {
                struct edit edit = {EDIT_INSERT,
                                    t,
                                    at,
                                    new->instruction,
                                    new->is_scoped ? widest : SCOPE_CU,
                                    .inserts_wait = !new->is_cache_operation,
                                    new->needs};
                g_array_append_val(repair->edits, edit);
            }
        if (statement_has_scope(at) && instruction_scope(at->instruction) < widest && may_widen(repair, at)) {
            struct edit edit = {EDIT_RESCOPE, t, at, .scope = widest};
            g_array_append_val(repair->edits, edit);
        }
    }
}

static void list_edits(struct repair_search *repair)
{
    const struct litmus_test *test = repair->test;
    enum scope widest = SCOPE_DEV;
    for (unsigned t = 0; t < test->thread_count; t++)
        widest = test->threads[t].is_host ? SCOPE_SYS : widest;
    for (unsigned t = 0; t < (test->launch ? 1 : test->thread_count); t++)
        if (!test->threads[t].is_host)
            list_thread_edits(repair, t, widest);
}

enum edits_effect { EDITS_FAIL, EDITS_SUCCEED, EDITS_UNDECIDED };

static enum edits_effect try_edits(struct repair_search *repair, uint32_t max_states)
{
    struct litmus_options options = repair->options;
    options.max_states = MIN(litmus_max_states(&options), max_states);
    struct edit_trial trial = trial_run(repair->test, repair->edits, &options, &repair->effort_left);
    const struct exploration *result = trial.exploration;
    repair->is_undecided |= !result || result->is_faulty;
    enum edits_effect effect = repair->is_undecided              ? EDITS_UNDECIDED
                               : exploration_has_outcome(result) ? EDITS_FAIL
                               : exploration_is_complete(result) ? EDITS_SUCCEED
                                                                 : EDITS_UNDECIDED;
    trial_clear(&trial);
    return effect;
}

/* Whether the applied edits forbid the outcome. Once the repair is undecided, the answer means nothing. */
static bool succeeds(struct repair_search *repair)
{
    enum edits_effect effect = repair->is_undecided ? EDITS_UNDECIDED : try_edits(repair, UINT32_MAX);
    repair->is_undecided |= effect == EDITS_UNDECIDED;
    return effect != EDITS_FAIL;
}

static void apply_all(struct repair_search *repair, const unsigned *indices, unsigned count, bool is_applied)
{
    for (unsigned i = 0; i < count; i++)
        edit_at(repair->edits, indices[i])->is_applied = is_applied;
}

/* Applies as many of these edits as it can while the outcome is still found, and adds the rest to `demand`.
 * Many invalidates together make a vast search. A short one will do, since a longer demand is still true. */
static void grow(struct repair_search *repair, const unsigned *indices, unsigned count, GArray *demand)
{
    apply_all(repair, indices, count, true);
    if (!repair->is_undecided && try_edits(repair, repair->states_for_growing) == EDITS_FAIL)
        return;
    apply_all(repair, indices, count, false);
    if (count == 1 || repair->is_undecided) {
        g_array_append_vals(demand, indices, count);
    } else {
        grow(repair, indices, count / 2, demand);
        grow(repair, indices + count / 2, count - count / 2, demand);
    }
}

/* Among repairs of one size: waits before cache operations before scopes, and each as late as it can be. */
static int compare_preference(const void *a, const void *b, void *edits)
{
    unsigned indices[] = {*(const unsigned *)a, *(const unsigned *)b};
    int ranks[2];
    for (unsigned i = 0; i < 2; i++) {
        const struct edit *edit = edit_at(edits, indices[i]);
        ranks[i] = edit->kind == EDIT_RESCOPE ? 2 : !edit->inserts_wait;
    }
    return ranks[0] != ranks[1] ? COMPARE(ranks[0], ranks[1]) : COMPARE(indices[1], indices[0]);
}

static void add_demand(struct repair_search *repair)
{
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned i = 0; i < repair->edits->len; i++)
        if (!edit_at(repair->edits, i)->is_applied)
            g_array_append_val(others, i);
    GArray *demand = g_array_new(FALSE, FALSE, sizeof(unsigned));
    grow(repair, (const unsigned *)others->data, others->len, demand);
    g_array_sort_with_data(demand, compare_preference, repair->edits);
    g_ptr_array_add(repair->demands, demand);
    for (unsigned i = 0; i < repair->edits->len; i++)
        edit_at(repair->edits, i)->is_applied = false;
}

static bool is_met(const struct repair_search *repair, const GArray *demand)
{
    for (unsigned i = 0; i < demand->len; i++)
        if (edit_at(repair->edits, g_array_index(demand, unsigned, i))->is_applied)
            return true;
    return false;
}

/* The shortest demand that is not met, or NULL. `apart` gets a number of such demands that share no edit. */
static const GArray *hardest_demand(const struct repair_search *repair, unsigned *apart)
{
    g_autofree bool *is_claimed = g_new0(bool, repair->edits->len);
    const GArray *hardest = NULL;
    *apart = 0;
    for (unsigned d = 0; d < repair->demands->len; d++) {
        const GArray *demand = repair->demands->pdata[d];
        if (is_met(repair, demand))
            continue;
        if (!hardest || demand->len < hardest->len)
            hardest = demand;
        bool overlaps = false;
        for (unsigned i = 0; i < demand->len; i++)
            overlaps |= is_claimed[g_array_index(demand, unsigned, i)];
        for (unsigned i = 0; i < demand->len && !overlaps; i++)
            is_claimed[g_array_index(demand, unsigned, i)] = true;
        *apart += !overlaps;
    }
    return hardest;
}

/* Tries to meet every demand by applying at most `allowance` more edits. */
static bool meet_demands(struct repair_search *repair, unsigned allowance)
{
    unsigned apart;
    const GArray *demand = hardest_demand(repair, &apart);
    repair->is_undecided |= --repair->cover_steps_left == 0;
    if (!demand || repair->is_undecided)
        return true;
    for (unsigned i = 0; i < demand->len && apart <= allowance; i++) {
        struct edit *edit = edit_at(repair->edits, g_array_index(demand, unsigned, i));
        edit->is_applied = true;
        if (meet_demands(repair, allowance - 1))
            return true;
        edit->is_applied = false;
    }
    return false;
}

static void narrow_scopes(struct repair_search *repair)
{
    for (unsigned i = 0; i < repair->edits->len; i++) {
        struct edit *edit = edit_at(repair->edits, i);
        enum scope floor =
            edit->kind == EDIT_RESCOPE ? instruction_scope(edit->statement->instruction) : SCOPE_CU;
        while (edit->is_applied && edit->scope > floor + 1) {
            edit->scope--;
            if (!succeeds(repair)) {
                edit->scope++;
                break;
            }
        }
    }
}

static enum repair_verdict find_repair(struct repair_search *repair)
{
    list_edits(repair);
    if (repair->edits->len == 0)
        return REPAIR_IMPOSSIBLE;
    for (unsigned size = 0; size == 0 || !succeeds(repair);) {
        add_demand(repair);
        if (((GArray *)repair->demands->pdata[repair->demands->len - 1])->len == 0)
            return repair->is_undecided ? REPAIR_UNDECIDED : REPAIR_IMPOSSIBLE;
        while (!meet_demands(repair, size))
            size++;
        if (repair->is_undecided)
            return REPAIR_UNDECIDED;
    }
    narrow_scopes(repair);
    return repair->is_undecided ? REPAIR_UNDECIDED : REPAIR_FOUND;
}

/* What in the source would give the edit's instruction, among others. The caller frees it. */
static char *source_change(const struct repair_search *repair, const struct edit *edit,
                           const struct source_language *language)
{
    bool is_local = repair->test->workgroup_count == 1 ||
                    (edit->kind == EDIT_RESCOPE ? edit->scope < SCOPE_DEV
                                                : edit->needs == USES_LDS || edit->scope == SCOPE_SE);
    if (edit->kind == EDIT_RESCOPE)
        return g_strdup_printf("an atomic or fence of the %s's scope at ",
                               is_local ? language->workgroup : "device");
    if (edit->needs & (USES_ASYNC | USES_TENSOR))
        return g_strdup_printf("`__builtin_amdgcn_s_wait_%scnt(0)` before ",
                               edit->needs == USES_ASYNC ? "async" : "tensor");
    if (edit->statement->instruction->opcode->action == ACTION_BARRIER_SIGNAL)
        is_local |= edit->inserts_wait;
    bool is_in_clause = clause_hides_line(repair->test->threads[0].program, edit_index(repair->test, edit));
    return g_strdup_printf("`%s` %s ", is_local ? language->workgroup_fence : language->device_fence,
                           is_in_clause ? "after" : "before");
}

/* Edits that one change of the source would make are told once. */
static void write_source_changes(const struct repair_search *repair, GString *out)
{
    g_autoptr(GString) changes = g_string_new(NULL);
    for (unsigned i = 0; i < repair->edits->len; i++) {
        const struct edit *edit = edit_at(repair->edits, i);
        uint32_t statement = edit_index(repair->test, edit);
        const struct source_language *language =
            edit->is_applied ? litmus_language(repair->test, statement) : NULL;
        if (!language)
            continue;
        g_autofree char *change = source_change(repair, edit, language);
        g_autoptr(GString) line = g_string_new(NULL);
        litmus_write_source_line(repair->test, statement, change, line);
        if (!line->len || !statement_is_users_own(repair->test->threads[0].program, statement))
            return;
        if (!strstr(changes->str, g_string_append_c(line, '\n')->str))
            g_string_append_printf(changes, "  %s", line->str);
    }
    if (changes->len)
        g_string_append_printf(out, "In the source, that takes\n%s", changes->str);
}

static void write_repair(const struct repair_search *repair, GString *out)
{
    unsigned count = 0;
    for (unsigned i = 0; i < repair->edits->len; i++)
        count += edit_at(repair->edits, i)->is_applied;
    g_string_append_printf(out, "Repair: %u %s %s%s\n", count,
                           count == 1 ? "change forbids" : "changes forbid",
                           repair->test->launch ? "every fault" : "the outcome",
                           repair->test->is_lowered ? " (lines are those of --emit)" : "");
    for (unsigned i = 0; i < repair->edits->len; i++) {
        const struct edit *edit = edit_at(repair->edits, i);
        if (!edit->is_applied)
            continue;
        if (edit->kind == EDIT_RESCOPE)
            g_string_append_printf(out, "  widen to scope:%s at ", scope_name(edit->scope));
        else
            g_string_append_printf(out, "  insert `%s%s%s` before ", edit->instruction,
                                   edit->scope ? " scope:" : "", edit->scope ? scope_name(edit->scope) : "");
        edit_write_place(repair->test, edit, out);
        g_string_append_c(out, '\n');
    }
    write_source_changes(repair, out);
}

enum repair_verdict litmus_repair(const struct exploration *exploration, const struct litmus_options *options,
                                  GString *out, GBytes **text)
{
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(struct edit));
    g_autoptr(GPtrArray) demands = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    struct repair_search repair = {
        exploration->test,
        exploration->model,
        *options,
        edits,
        demands,
        MAX_COVER_STEPS,
        GROWING_STATES + GROWING_FACTOR * MIN(exploration->state_count, UINT32_MAX / 2 / GROWING_FACTOR),
        trials_effort(options)};
    repair.options.stops_when_found = true;
    enum repair_verdict verdict = exploration_has_outcome(exploration)   ? find_repair(&repair)
                                  : exploration_is_complete(exploration) ? REPAIR_NOT_NEEDED
                                                                         : REPAIR_UNDECIDED;
    const char *outcome = repair.test->launch ? "a fault" : "the outcome";
    if (verdict == REPAIR_FOUND)
        write_repair(&repair, out);
    else if (verdict == REPAIR_NOT_NEEDED)
        g_string_append_printf(out, "Repair: none is needed; %s cannot happen\n", outcome);
    else if (verdict == REPAIR_IMPOSSIBLE)
        g_string_append_printf(
            out, "Repair: there is none; %s survives every wait, cache operation and wider scope\n", outcome);
    else
        g_string_append(out, "Repair: undecided; the search for one reached its limits\n");
    if (verdict <= REPAIR_NOT_NEEDED)
        *text = edits_apply(repair.test, edits);
    return verdict;
}
