/* A search is a series of passes. Each uses what the earlier ones have shown about the threads, and counts
 * only if it shows nothing new. */
#include "sim/litmus/search/search.h"

#include "sim/litmus/model/future.h"
#include "sim/litmus/model/kernel/discards.h"
#include "sim/litmus/model/kernel/races.h"
#include "sim/litmus/model/observe.h"
#include "sim/litmus/model/reductions/stubborn.h"
#include "sim/litmus/model/setup.h"
#include "sim/litmus/model/step.h"
#include "sim/litmus/search/findings.h"
#include "sim/litmus/search/hazards.h"
#include "sim/litmus/search/pass.h"

/* States differ a hundredfold in what they cost, so effort is limited too: to this much for each state that
 * is allowed. A test with loops gets less, as its search may have no end. */
enum { EFFORT_PER_STATE = 200, EFFORT_PER_STATE_WITH_LOOPS = 50 };
enum { FIRST_REVIEW = 1 << 13, EFFORT_BEFORE_HAZARDS = 1 << 16, LONGEST_STRETCH = 1 << 21 };
/* A kernel's bound on trips doubles from the first to the last, for as long as the search stays small. */
enum { FIRST_MAX_TRIPS = 4, LAST_MAX_TRIPS = 1024, SMALL_SEARCH = 10000 };

enum pass_end { PASS_COMPLETE, PASS_STOPPED, PASS_AT_LIMIT, PASS_OUTDATED };

struct state_search {
    struct exploration *result;
    const struct litmus_options *options;
    struct model *model;
    uint64_t next_review;  /* The effort at which a pass is next held against what it has shown. */
    uint64_t next_hazards; /* And the search's, at which registers used too early are next looked for. */
};

static enum pass_end stop_at_limit(struct state_search *search, uint32_t limit, const char *unit)
{
    g_snprintf(search->result->limit_text, sizeof search->result->limit_text,
               "the search stopped at its limit of %u %s", limit, unit);
    return PASS_AT_LIMIT;
}

static enum pass_end check_limits(struct state_search *search, const struct pass *pass)
{
    const struct litmus_options *options = search->options;
    uint32_t max_states = litmus_max_states(options),
             states = search->result->state_count + pass->states.count;
    uint32_t max_mebibytes = options->max_mebibytes ? options->max_mebibytes : LITMUS_DEFAULT_MAX_MEBIBYTES;
    uint64_t effort = search->result->effort + pass->effort;
    if (options->progress)
        g_atomic_int_set(options->progress, states);
    if (states > max_states)
        return stop_at_limit(search, max_states, "states (--max-states)");
    if (pass_bytes(pass) >> 20 >= max_mebibytes)
        return stop_at_limit(search, max_mebibytes, "MiB (--max-memory)");
    if (effort > LONGEST_STRETCH &&
        effort / (search->model->has_loop ? EFFORT_PER_STATE_WITH_LOOPS : EFFORT_PER_STATE) > max_states)
        return stop_at_limit(search, max_states, "states' worth of work (--max-states)");
    /* A poll that forgot its wait has a vast number of states, none of which matters. */
    if (effort < search->next_hazards)
        return PASS_COMPLETE;
    search->next_hazards = 4 * effort;
    g_autoptr(GPtrArray) hazards = model_hazards(search->model);
    return findings_count(hazards, SEVERITY_ERROR) ? PASS_STOPPED : PASS_COMPLETE;
}

static bool is_laid_out_wrong(const struct model *model)
{
    return model->core->surroundings.sharing.is_outdated;
}

/* Whose copy of a location in LDS is observed depends on the plan. */
static bool observes_lds(const struct model *model)
{
    for (unsigned i = 0; i < model->test->observables->len && !model->is_kernel; i++) {
        const struct observable *observable = litmus_observable(model->test, i);
        if (observable->thread == NO_THREAD && model->test->locations[observable->location].in_lds)
            return true;
    }
    return false;
}

/* A pass that has proved wrong still goes on until its next review, to learn more. The reviews are ever
 * further apart, so all the passes that are given up cost about as much as the last. */
static enum pass_end run_pass(struct state_search *search, struct pass *pass)
{
    struct model *model = search->model;
    pass_start(pass);
    for (;;) {
        uint64_t room = litmus_max_states(search->options) + UINT64_C(1) - search->result->state_count -
                        pass->states.count;
        bool goes_on =
            pass_advance(pass, MIN(search->next_review, pass->effort + CLAMP(room, 1, LONGEST_STRETCH)));
        bool is_reviewed = !goes_on || pass->effort >= search->next_review;
        enum pass_end end = check_limits(search, pass);
        if (end == PASS_AT_LIMIT && (goes_on || is_laid_out_wrong(model)))
            return end;
        bool has_race = pass->obstacle.kind >= OBSTACLE_RACE;
        if (is_reviewed && (is_laid_out_wrong(model) ||
                            (!has_race && end != PASS_STOPPED && discards_review(model, !goes_on))))
            return PASS_OUTDATED;
        if (end == PASS_STOPPED || (pass->is_stopped && !observes_lds(model)))
            return PASS_STOPPED;
        enum plan_change worth = goes_on ? PLAN_WAS_LOOSE : PLAN_WAS_WRONG;
        if (is_reviewed && model_plan(model, worth) >= worth)
            return PASS_OUTDATED;
        if (!goes_on)
            return pass->is_stopped ? PASS_STOPPED : PASS_COMPLETE;
        search->next_review *= is_reviewed ? 2 : 1;
    }
}

static void take_finals(struct exploration *result, const struct pass *pass)
{
    size_t size = final_state_size(result->test);
    for (uint32_t i = 0; i < pass->finals.count; i++) {
        const uint64_t *values = intern_entry(&pass->finals, i);
        bool is_new;
        intern_noting(&result->finals, values, size, &is_new);
        result->sought_count += is_new && litmus_is_sought(result->test, values);
    }
    result->can_finish |= pass->can_finish;
    result->state_count += pass->states.count;
}

static uint32_t renamed(const uint32_t *names, uint32_t thread)
{
    return thread == NO_THREAD ? thread : names[thread];
}

static void take_faults(struct exploration *result, struct pass *pass, uint64_t placement)
{
    uint32_t names[LITMUS_MAX_THREADS];
    if (pass->obstacle.kind && (!result->obstacle.kind || (result->obstacle.kind == OBSTACLE_UNDECIDED &&
                                                           pass->obstacle.kind != OBSTACLE_UNDECIDED)))
        result->obstacle = pass->obstacle;
    else
        pass->obstacle.kind = OBSTACLE_NONE;
    if (pass->obstacle.kind > OBSTACLE_UNDECIDED && pass->keeps_graph) {
        g_clear_pointer(&result->path, g_array_unref);
        result->path = graph_path(pass->model, &pass->states, pass->obstacle_trail, names);
        result->obstacle.thread = renamed(names, result->obstacle.thread);
        result->obstacle.other_thread = renamed(names, result->obstacle.other_thread);
        result->placement = placement;
    }
    if (pass->hang.kind <= result->hang.kind)
        return;
    result->hang = pass->hang;
    result->hang_placement = placement;
    if (pass->model->is_kernel && !result->path) {
        result->path = graph_path(pass->model, &pass->states, pass->hang_trail, names);
        result->hang.thread = names[result->hang.thread];
    }
}

/* Returns whether there is a reason to search again, and sets the model up for that. */
static bool prepare_another_pass(struct state_search *search, struct pass *pass, enum pass_end end)
{
    struct model *model = search->model;
    if (end == PASS_OUTDATED)
        return true;
    if (end != PASS_STOPPED && model->has_loop && !is_laid_out_wrong(model) && !pass->hang.kind) {
        pass->hang = hang_find(model, &pass->states, &pass->hang_trail.state);
        /* With twins, a cycle does not tell which of them it leaves waiting. */
        if (pass->hang.kind && model->has_twins) {
            pass->hang.kind = HANG_NONE;
            if (end == PASS_COMPLETE) {
                model_drop_symmetry(model);
                return true;
            }
        }
    }
    if (end != PASS_COMPLETE || !model->is_kernel || pass->hang.kind)
        return false;
    if (!model->doubts_stores && races_have_doubts(model))
        return model->doubts_stores = true;
    bool deepens = pass->bound.kind && !search->options->max_trips && model->max_trips < LAST_MAX_TRIPS &&
                   pass->states.count < SMALL_SEARCH;
    model->max_trips *= deepens ? 2 : 1;
    return deepens;
}

static void note_limit(struct exploration *result, const struct pass *pass, enum pass_end end)
{
    result->is_cut_short |= end != PASS_COMPLETE || pass->is_undecided || pass->bound.kind;
    if (result->obstacle.kind)
        return;
    if (end == PASS_AT_LIMIT) {
        result->obstacle = (struct obstacle){OBSTACLE_UNDECIDED, NO_THREAD, NO_STATEMENT, result->limit_text};
    } else if (end == PASS_COMPLETE && pass->bound.kind) {
        g_snprintf(result->limit_text, sizeof result->limit_text,
                   "counts the trips of this loop, which was explored for up to %u that read the same value "
                   "(--max-trips)",
                   pass->model->max_trips);
        result->obstacle = pass->bound;
        result->obstacle.why = result->limit_text;
    }
}

/* Returns whether other placements are still worth searching. */
static bool search_placement(struct state_search *search, uint64_t placement)
{
    struct model *model = search->model;
    struct exploration *result = search->result;
    for (;;) {
        struct pass pass = {model, model->has_loop || model->is_kernel || model->has_trap,
                            search->options->jobs};
        enum pass_end end = run_pass(search, &pass);
        bool is_last = !prepare_another_pass(search, &pass, end);
        result->effort += pass.effort;
        if (is_last && !is_laid_out_wrong(model)) {
            take_finals(result, &pass);
            take_faults(result, &pass, placement);
        }
        if (is_last)
            note_limit(result, &pass, end);
        pass_clear(&pass);
        if (is_last)
            return end == PASS_COMPLETE;
        if (is_laid_out_wrong(model) && !model_lay_out(model)) {
            result->obstacle =
                (struct obstacle){OBSTACLE_UNDECIDED, NO_THREAD, NO_STATEMENT,
                                  "waves synchronise on more than 62 separate parts of memory"};
            return false;
        }
    }
}

/* One execution shows most of what a litmus file's threads do, which usually saves a pass. */
static void take_first_look(struct model *model)
{
    enum { MOST_STEPS = 300 };
    struct agenda agenda = {0};
    bool goes_on = model_start(model);
    for (unsigned step = 0; step < MOST_STEPS && goes_on && !model_is_final(model); step++) {
        agenda_take_reduced(&agenda, model);
        goes_on = agenda.move_count && model_step_on(model, agenda.moves[0]);
    }
    agenda_clear(&agenda);
    model_plan(model, PLAN_WAS_WRONG);
}

struct exploration *litmus_explore(const struct litmus_test *test, const struct litmus_options *options)
{
    struct exploration *result = g_new0(struct exploration, 1);
    result->options = *options;
    struct model *model = result->model = model_new(test, &result->options);
    result->test = model->test;
    model->max_trips = options->max_trips ? options->max_trips : model->is_kernel ? FIRST_MAX_TRIPS : 0;
    if (!model->is_kernel)
        take_first_look(model);
    struct state_search search = {result, options, model, FIRST_REVIEW, EFFORT_BEFORE_HAZARDS};
    for (uint64_t placement = 0; model_place(model, placement); placement++)
        if (!model_placement_is_covered(model) && !search_placement(&search, placement))
            break;
    exploration_add_findings(result);
    return result;
}

void exploration_free(struct exploration *exploration)
{
    if (!exploration)
        return;
    model_free(exploration->model);
    intern_clear(&exploration->finals);
    g_ptr_array_unref(exploration->findings);
    g_clear_pointer(&exploration->path, g_array_unref);
    g_free(exploration);
}
