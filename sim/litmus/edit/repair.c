/* A set of edits that fails shows that some edit outside it is needed. So a failed set is grown until any
 * further edit would succeed, and what is left over becomes a demand. The smallest set that meets all demands
 * so far is tried next; once it succeeds, no smaller one can. */
#include "sim/litmus/edit/repair.h"

#include "base/sorted.h"
#include "sim/litmus/edit/candidates.h"
#include "sim/litmus/edit/repair_text.h"
#include "sim/litmus/edit/trial.h"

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
    bool is_undecided, lacks_candidates;
};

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
    if (effect == EDITS_FAIL && repair->model->is_kernel)
        repair->lacks_candidates |= shows_more_candidates(repair->model, result->model);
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

/* Among repairs of one size: waits before cache operations before scopes, and each as late as it can be. In
 * a kernel scopes come first, as its source can say that a poll is wider, but not that it invalidates. */
static int compare_preference(const void *a, const void *b, void *context)
{
    const struct repair_search *repair = context;
    unsigned indices[] = {*(const unsigned *)a, *(const unsigned *)b};
    int ranks[2];
    for (unsigned i = 0; i < 2; i++) {
        const struct edit *edit = edit_at(repair->edits, indices[i]);
        ranks[i] = edit->kind != EDIT_RESCOPE ? !edit->inserts_wait : repair->model->is_kernel ? -1 : 2;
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
    g_array_sort_with_data(demand, compare_preference, repair);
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

static enum repair_verdict find_among_listed(struct repair_search *repair)
{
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

/* That there is no repair is never said for want of a place that was left out. */
static enum repair_verdict find_repair(struct repair_search *repair)
{
    repair->edits = repair_candidates(repair->model, repair->model->is_kernel);
    enum repair_verdict verdict = find_among_listed(repair);
    if (verdict != REPAIR_IMPOSSIBLE || !repair->lacks_candidates)
        return verdict;
    g_array_unref(repair->edits);
    repair->edits = repair_candidates(repair->model, false);
    g_ptr_array_set_size(repair->demands, 0);
    return find_among_listed(repair);
}

enum repair_verdict litmus_repair(const struct exploration *exploration, const struct litmus_options *options,
                                  GString *out, GBytes **text)
{
    g_autoptr(GPtrArray) demands = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    struct repair_search repair = {
        exploration->test,
        exploration->model,
        *options,
        NULL,
        demands,
        MAX_COVER_STEPS,
        GROWING_STATES + GROWING_FACTOR * MIN(exploration->state_count, UINT32_MAX / 2 / GROWING_FACTOR),
        trials_effort(options)};
    repair.options.stops_when_found = true;
    enum repair_verdict verdict = exploration_has_outcome(exploration)   ? find_repair(&repair)
                                  : exploration_is_complete(exploration) ? REPAIR_NOT_NEEDED
                                                                         : REPAIR_UNDECIDED;
    g_autoptr(GArray) edits = repair.edits ? repair.edits : g_array_new(FALSE, FALSE, sizeof(struct edit));
    const char *outcome = repair.test->launch ? "a fault" : "the outcome";
    if (verdict == REPAIR_FOUND)
        repair_write(repair.model, edits, out);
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
