/* Holds every path to the table of wait states. */
#include "base/bits.h"
#include "sim/check/flow/solver.h"
#include "sim/check/footprints.h"
#include "sim/check/hazards/common.h"
#include "sim/check/hazards/passes.h"
#include "sim/check/hazards/profiles.h"
#include "sim/check/hazards/wait_paths.h"

struct wait_pass {
    struct inspection *inspection;
    const struct hazard_cache *cache;
    GTree *shortfalls; /* By statement. */
    GHashTable *paths;
    uint64_t met; /* The rows that may apply in the function. */
};

/* An operand of the instruction that is about to issue, and an open window that it overlaps. */
struct encounter {
    uint32_t statement;
    const struct hazard_profile *profile;
    const struct wait_role *role;
    struct half_range range;
    const struct open_window *window;
    unsigned stall; /* For how long the instruction waits for the matrix unit. */
};

/* Of the one instruction between the two, if there is just one. */
static uint64_t classes_between(const struct wait_pass *pass, const struct encounter *met)
{
    return met->statement == met->window->statement + 2
               ? hazard_profile_at(pass->inspection, met->statement - 1)->classes
               : 0;
}

static bool condition_holds(const struct wait_pass *pass, enum wait_condition condition,
                            const struct encounter *met)
{
    const struct open_window *window = met->window;
    switch (condition) {
    case WHEN_CHAINED:
    case WHEN_UNCHAINED:
        return (window->range.first == met->range.first && window->range.end == met->range.end &&
                window->passes.most == met->profile->passes.most) == (condition == WHEN_CHAINED);
    case WHEN_OTHER_OPCODE:
        return window->role->role.half->opcode != met->role->role.half->opcode;
    case WHEN_MATRIX_BETWEEN:
        return classes_between(pass, met) & (pass->inspection->program->target->features & TARGET_GFX90A
                                                 ? CLASS(DGEMM)
                                                 : CLASS(ACC_READ) | CLASS(ACC_WRITE));
    case WHEN_NO_MFMA_BETWEEN:
        return !met->profile->passes.most ||
               !(classes_between(pass, met) & (CLASS(XDL) | CLASS(SGEMM) | CLASS(DGEMM)));
    default:
        return true;
    }
}

/* The guides count to an MFMA's last result. It writes them in order over its passes, and AMD's libraries use
 * each as soon as it is there. */
static unsigned head_start(const struct wait_pass *pass, const struct shortfall *shortfall,
                           const struct encounter *met)
{
    const struct operand_role *first = shortfall->first;
    if (!(pass->inspection->program->target->features & TARGET_AGPRS) || met->profile->passes.most ||
        !(shortfall->row->first.parts & PART(VECTOR_RESULT)))
        return 0;
    return met->window->passes.most * (first->range.end - shortfall->overlap.end) /
           (first->range.end - first->range.first);
}

static enum doubt doubt_about(const struct wait_pass *pass, const struct shortfall *shortfall,
                              const struct encounter *met)
{
    const struct open_window *window = met->window;
    const struct wait_row *row = shortfall->row;
    if (row->standing == STANDING_REPLAY)
        return pass->inspection->program->xnack == XNACK_ON ? DOUBT_NONE : DOUBT_XNACK;
    /* What an MFMA asks of the one straight after it comes on top of that one's wait for the unit. */
    unsigned own_stall = window->passes.most && !window->stalled ? 0 : met->stall;
    if (shortfall->passed + window->stalled + own_stall >= shortfall->needed)
        return DOUBT_STALL;
    if (shortfall->passed + window->stalled + head_start(pass, shortfall, met) >= shortfall->needed)
        return DOUBT_EARLY_RESULT;
    if (row->standing == STANDING_DISPUTED)
        return DOUBT_SOURCES;
    return shortfall->passed >= wait_row_slots(row, window->passes.least) ? DOUBT_STEPPING : DOUBT_NONE;
}

static void judge_encounter(const struct wait_pass *pass, const struct encounter *met,
                            struct shortfall *worst)
{
    const struct open_window *window = met->window;
    for (uint64_t rows = window->role->opens & met->role->meets; rows; rows &= rows - 1) {
        const struct wait_row *row = pass->cache->rows[__builtin_ctzll(rows)];
        unsigned needed = wait_row_slots(row, window->passes.most),
                 passed = window->role->window[row->kind] - window->left[row->kind];
        if (passed >= needed || !condition_holds(pass, row->condition, met))
            continue;
        struct shortfall shortfall = {
            row,
            met->statement,
            window->statement,
            &window->role->role,
            &met->role->role,
            {MAX(window->range.first, met->range.first), MIN(window->range.end, met->range.end)},
            needed,
            passed};
        if (!wait_paths_confirm(pass->paths, pass->inspection, window, &shortfall))
            continue;
        shortfall.missing[row->kind] = needed - shortfall.passed;
        shortfall.doubt = doubt_about(pass, &shortfall, met);
        shortfall_combine(worst, &shortfall);
    }
}

static struct shortfall worst_shortfall(const struct wait_pass *pass, const struct window_list *list,
                                        const struct hazard_profile *profile, uint32_t statement)
{
    struct shortfall worst = {0};
    unsigned stall = profile->classes & CLASS(WAITS_FOR_MFMA) ? list->matrix_busy : 0;
    for (const struct wait_role *role = profile->roles; role < profile->roles + profile->role_count; role++) {
        struct half_range range = list->banks ? range_in_bank(&role->role, list->banks) : role->role.range;
        for (const struct open_window *window = list->all; window < list->all + list->count; window++)
            if (ranges_overlap(window->range, range) && (window->role->opens & role->meets))
                judge_encounter(pass, &(struct encounter){statement, profile, role, range, window, stall},
                                &worst);
    }
    return worst;
}

/* One missing s_nop is met once. But to assume a mend that may never be made could hide an error further on.
 */
static bool goes_on_as_if_mended(const struct inspection *inspection, const struct shortfall *shortfall)
{
    return (shortfall->doubt == DOUBT_NONE || inspection->options->repairs) &&
           !program_allows(inspection->program, shortfall->statement, shortfall_rule(shortfall)->name);
}

static void meet(struct wait_pass *pass, struct window_list *list, const struct hazard_profile *profile,
                 uint32_t statement)
{
    struct shortfall worst = worst_shortfall(pass, list, profile, statement);
    if (!worst.row)
        return;
    struct shortfall *kept = g_tree_lookup(pass->shortfalls, GUINT_TO_POINTER(statement));
    if (!kept)
        g_tree_insert(pass->shortfalls, GUINT_TO_POINTER(statement), kept = g_new0(struct shortfall, 1));
    shortfall_combine(kept, &worst);
    if (goes_on_as_if_mended(pass->inspection, kept))
        windows_pass(list, shortfall_mend_slots(kept));
}

static void wait_for_matrix_unit(struct window_list *list, const struct hazard_profile *profile)
{
    /* By the account of AMD's own kernel generator, a WMMA starts only when the one before has finished. */
    bool is_mfma = profile->classes & CLASS(WAITS_FOR_MFMA);
    windows_stall(list, is_mfma ? list->matrix_busy : LONGER_THAN_ANY);
    list->matrix_busy = is_mfma ? profile->passes.most : 0;
}

static void step(struct wait_pass *pass, struct window_list *list, uint32_t statement)
{
    const struct hazard_profile *profile = hazard_profile_at(pass->inspection, statement);
    if (list->count && (profile->meets & pass->met))
        meet(pass, list, profile, statement);
    if (profile->passes.most || (list->matrix_busy && (profile->classes & CLASS(WAITS_FOR_MFMA))))
        wait_for_matrix_unit(list, profile);
    if (list->count && profile->settles)
        windows_settle(list, profile);
    windows_pass(list, profile->fills);
    if (profile->opens & pass->met)
        windows_open(list, profile, pass->met, statement);
    if (profile->sets_banks)
        list->banks = MAX(banks_set_by(pass->inspection, statement, list->banks), 0);
}

static bool concerns(const struct wait_pass *pass, const struct window_list *list,
                     const struct footprint *footprint)
{
    return list->count || list->matrix_busy || (footprint->opens & pass->met) ||
           (footprint->flags & FOOTPRINT_SETS_BANKS);
}

static void walk(void *context, void *list, uint32_t first, uint32_t end)
{
    struct wait_pass *pass = context;
    const struct footprint *block = block_footprint(pass->inspection, first, end);
    for (uint32_t i = first; i < end && concerns(pass, list, block); i++)
        if (concerns(pass, list, footprint_at(pass->inspection, i)))
            step(pass, list, i);
}

/* A function that keeps to the calling convention takes longer than any window. */
static void after_call(G_GNUC_UNUSED void *context, void *state, G_GNUC_UNUSED uint32_t statement)
{
    windows_copy(state, &(struct window_list){0});
}

/* Generated code calls the same few subroutines again and again, and most have no hazard in them. */
static bool passes_through(void *context, const void *list, const struct routine *callee)
{
    return callee->is_quiet && !concerns(context, list, &callee->footprint);
}

static uint64_t rows_that_may_apply(const struct inspection *inspection)
{
    uint64_t rows = inspection->whole->opens & inspection->whole->meets;
    if (inspection_has(inspection, ACTION_MATRIX) || !(inspection->program->target->features & TARGET_GFX90A))
        return rows;
    FOR_EACH_BIT(row, rows)
        if (inspection->workspace->hazard_cache->rows[row]->condition == WHEN_MATRIX_BETWEEN)
            rows &= ~(UINT64_C(1) << row);
    return rows;
}

void check_wait_states(struct inspection *inspection)
{
    static const struct analysis analysis = {sizeof(struct window_list),
                                             .walk = walk,
                                             .join = windows_join,
                                             .copy = windows_copy,
                                             .clear = windows_clear,
                                             .after_call = after_call,
                                             .passes_through = passes_through};
    uint64_t met = rows_that_may_apply(inspection);
    if (!met)
        return;
    g_autoptr(GTree) shortfalls = statement_tree_new(g_free);
    g_autoptr(GHashTable) paths = wait_paths_new();
    struct wait_pass pass = {inspection, inspection->workspace->hazard_cache, shortfalls, paths, met};
    struct window_list list = {0};
    solve(inspection, inspection->body, &analysis, &pass, &list);
    windows_clear(&list);

    g_autoptr(GArray) in_order = g_array_new(FALSE, FALSE, sizeof(struct shortfall));
    for (GTreeNode *node = g_tree_node_first(shortfalls); node; node = g_tree_node_next(node))
        g_array_append_vals(in_order, g_tree_node_value(node), 1);
    shortfalls_report(inspection, (const struct shortfall *)in_order->data, in_order->len);
}
