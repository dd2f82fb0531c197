#include "sim/litmus/search.h"

#include "sim/litmus/findings.h"
#include "sim/litmus/model/step.h"
#include "sim/litmus/model/stubborn.h"

/* States differ a hundredfold in what they cost, so effort is limited too: to this much for each state that
 * is allowed. A test with loops gets less, as its search may have no end. */
enum { EFFORT_PER_STATE = 200, EFFORT_PER_STATE_WITH_LOOPS = 25, EFFORT_BETWEEN_CHECKS = 1 << 16 };

struct state_search {
    struct exploration *result;
    const struct litmus_options *options;
    struct model *model;
    struct agenda agenda;
    struct intern_table states;
    /* With loops, states are expanded in the order of their numbers and the graph is kept, to find hangs.
     * Without, they come off a stack, so that a search that is cut short has some final states to show. */
    struct state_graph graph;
    GArray *stack;
    uint64_t next_check; /* The effort at which memory is next weighed. */
    bool is_over;
};

static void take_obstacle(struct state_search *search)
{
    const struct obstacle *obstacle = &search->model->obstacle;
    bool is_fatal = obstacle->kind != OBSTACLE_UNDECIDED;
    if (is_fatal || search->result->obstacle.kind == OBSTACLE_NONE)
        search->result->obstacle = *obstacle;
    search->is_over |= is_fatal;
}

static void stop_at_limit(struct state_search *search, uint32_t limit, const char *unit)
{
    struct exploration *result = search->result;
    g_snprintf(result->limit_text, sizeof result->limit_text, "the search stopped at its limit of %u %s",
               limit, unit);
    if (!result->obstacle.kind)
        result->obstacle = (struct obstacle){OBSTACLE_UNDECIDED, NO_THREAD, NO_STATEMENT, result->limit_text};
    search->is_over = true;
}

static void check_limits(struct state_search *search)
{
    const struct litmus_options *options = search->options;
    uint64_t effort = search->result->effort;
    uint32_t max_states = litmus_max_states(options);
    if (search->states.count > max_states)
        stop_at_limit(search, max_states, "states (--max-states)");
    if (effort < search->next_check || search->is_over)
        return;
    /* A poll that forgot its wait has a vast number of states, none of which matters. */
    if (search->next_check == EFFORT_BETWEEN_CHECKS) {
        g_autoptr(GPtrArray) hazards = model_hazards(search->model);
        search->is_over = findings_count(hazards, SEVERITY_ERROR) > 0;
    }
    search->next_check = effort + EFFORT_BETWEEN_CHECKS;
    if (options->progress)
        g_atomic_int_set(options->progress, search->states.count);
    uint32_t max_mebibytes = options->max_mebibytes ? options->max_mebibytes : LITMUS_DEFAULT_MAX_MEBIBYTES;
    size_t bytes = search->states.bytes + search->result->finals.bytes + model_bytes(search->model) +
                   search->graph.edges->len * sizeof(struct edge);
    if (bytes >> 20 >= max_mebibytes)
        stop_at_limit(search, max_mebibytes, "MiB (--max-memory)");
    else if (effort / (search->model->has_loop ? EFFORT_PER_STATE_WITH_LOOPS : EFFORT_PER_STATE) > max_states)
        stop_at_limit(search, max_states, "states' worth of work (--max-states)");
}

/* Makes the move's successor the current state, if it has one. */
static bool take_move(struct state_search *search, const uint32_t *state, struct move move)
{
    check_limits(search);
    search->result->effort += search->agenda.agent_count;
    if (search->is_over)
        return false;
    if (model_step(search->model, state, move))
        return true;
    take_obstacle(search);
    return false;
}

static void record_final(struct state_search *search)
{
    struct exploration *result = search->result;
    uint64_t values[LITMUS_MAX_OBSERVED];
    result->can_finish = true;
    if (!model_observe(search->model, values))
        return;
    uint32_t count = result->finals.count;
    if (intern(&result->finals, values, final_state_size(result->test)) == count &&
        litmus_is_sought(result->test, values)) {
        result->sought_count++;
        search->is_over |= search->options->stops_when_found;
    }
}

/* Numbers the current state, and schedules it if it is new. */
static uint32_t reach(struct state_search *search)
{
    struct model *model = search->model;
    uint32_t count = search->states.count;
    uint32_t number = intern(&search->states, model->state, model->state_words * sizeof(uint32_t));
    if (number == count && !model->has_loop)
        g_array_append_val(search->stack, number);
    return number;
}

/* Gives the agenda the moves to try in the current state. There are none if it is final or a deadlock. */
static void choose_moves(struct state_search *search)
{
    struct model *model = search->model;
    search->agenda.move_count = 0;
    if (model_is_final(model)) {
        record_final(search);
        return;
    }
    agenda_fill(&search->agenda, model);
    if (model->reductions & REDUCTION_ORDER)
        agenda_take_stubborn(&search->agenda, model);
    else
        agenda_take_all(&search->agenda, model);
    search->result->effort += search->agenda.agent_count;
    if (search->agenda.move_count == 0)
        hang_note_deadlock(&search->result->hang, model);
}

/* Returns whether any move led back to a state that is no younger than this one. */
static bool follow_moves(struct state_search *search, const uint32_t *state, uint32_t number)
{
    struct model *model = search->model;
    bool may_close_cycle = false;
    for (unsigned i = 0; i < search->agenda.move_count && !search->is_over; i++) {
        struct move move = search->agenda.moves[i];
        if (!take_move(search, state, move))
            continue;
        uint32_t successor = reach(search);
        may_close_cycle |= successor <= number;
        if (model->has_loop)
            g_array_append_val(search->graph.edges, ((struct edge){successor, move}));
    }
    return may_close_cycle;
}

static void expand_without_loops(struct state_search *search, uint32_t number)
{
    struct model *model = search->model;
    uint32_t state[MAX_STATE_WORDS];
    model_load(model, search->states.entries[number]);
    /* A state with only one move is not worth remembering. */
    for (;;) {
        memcpy(state, model->state, model->state_words * sizeof *state);
        choose_moves(search);
        if (search->agenda.move_count != 1 || !(model->reductions & REDUCTION_ORDER))
            break;
        if (!take_move(search, state, search->agenda.moves[0]))
            return;
    }
    follow_moves(search, state, number);
}

static void expand_with_loops(struct state_search *search, uint32_t number)
{
    struct model *model = search->model;
    const uint32_t *state = search->states.entries[number];
    uint32_t first_edge = search->graph.edges->len;
    g_array_append_val(search->graph.first_edges, first_edge);
    model_load(model, state);
    choose_moves(search);
    /* Every cycle has a state where all moves are tried, or a spinning thread could starve the others. */
    if (follow_moves(search, state, number) && (model->reductions & REDUCTION_ORDER)) {
        model_load(model, state);
        agenda_take_all(&search->agenda, model);
        g_array_set_size(search->graph.edges, first_edge);
        follow_moves(search, state, number);
    }
}

static void search_once(struct exploration *result, const struct litmus_options *options)
{
    g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) first_edges = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(struct edge));
    struct state_search search = {
        result, options, result->model, .graph = {first_edges, edges}, stack, EFFORT_BETWEEN_CHECKS};
    if (model_start(search.model))
        reach(&search);
    else
        take_obstacle(&search);
    for (uint32_t expanded = 0; expanded < search.states.count && !search.is_over; expanded++) {
        if (search.model->has_loop) {
            expand_with_loops(&search, expanded);
        } else {
            uint32_t number = g_array_index(search.stack, uint32_t, search.stack->len - 1);
            g_array_set_size(search.stack, search.stack->len - 1);
            expand_without_loops(&search, number);
        }
    }
    if (search.model->has_loop && result->obstacle.kind != OBSTACLE_NEW_SITE && !result->hang.kind)
        result->hang = hang_find(search.model, &search.states, &search.graph);
    result->state_count = search.states.count;
    intern_clear(&search.states);
    agenda_clear(&search.agenda);
}

struct exploration *litmus_explore(const struct litmus_test *test, const struct litmus_options *options)
{
    struct model *model = model_new(test, options);
    struct exploration *result = g_new0(struct exploration, 1);
    do {
        intern_clear(&result->finals);
        *result = (struct exploration){test, model, .effort = result->effort};
        search_once(result, options);
    } while (result->obstacle.kind == OBSTACLE_NEW_SITE);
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
    g_free(exploration);
}
