#include "sim/litmus/explain/witness.h"

#include "sim/litmus/model/step.h"
#include "sim/litmus/model/stubborn.h"

/* A reduced search fixes the order of steps that do not interfere, which can make harmless ones look weak. So
 * it is used only where the full one needs more states than this. */
enum { FULL_SEARCH_STATES = 50000, REDUCED_SEARCH_STATES = 2000000 };

/* How a state is reached. */
struct arrival {
    uint32_t from, length;
    struct move move;
};

#define NO_STATE UINT32_MAX

struct witness_search {
    struct model *model;
    const uint64_t *wanted;
    bool is_reduced;
    uint32_t max_states;
    struct agenda agenda;
    struct intern_table states;
    GArray *arrivals; /* By state. */
    /* Moves yet to be made, each list in order of length: after as many weak steps as the states now being
     * found have, by a weak step or by another; and after one more. */
    GArray *by_weak_step, *by_other_step, *later;
};

/* A step into a queue that no other wave uses can be neither weak nor in anybody's way. */
static bool take_private_step(struct witness_search *search)
{
    struct model *model = search->model;
    for (unsigned i = 0; i < search->agenda.agent_count; i++) {
        const struct agent *agent = &search->agenda.agents[i];
        if (agent->blocker == AGENT_ENABLED && agent->next.queues && !agent->next.reads &&
            model->peers[agent->thread] == 1u << agent->thread) {
            agenda_add_moves(&search->agenda, model, agent);
            return true;
        }
    }
    return false;
}

static void schedule_moves(struct witness_search *search, uint32_t state, uint32_t length)
{
    struct model *model = search->model;
    agenda_fill(&search->agenda, model);
    if (search->is_reduced)
        agenda_take_stubborn(&search->agenda, model);
    else if (!take_private_step(search))
        agenda_take_all(&search->agenda, model);
    for (unsigned i = 0; i < search->agenda.move_count; i++) {
        struct arrival arrival = {state, length + 1, search->agenda.moves[i]};
        bool is_weak =
            weakness_of_read(model, arrival.move).kind || weakness_of_order(model, arrival.move).kind;
        g_array_append_val(is_weak ? search->later : search->by_other_step, arrival);
    }
}

/* Returns whether the model's current state is the goal. */
static bool arrive(struct witness_search *search, struct arrival arrival)
{
    struct model *model = search->model;
    uint32_t state = intern(&search->states, model->state, model->state_words * sizeof(uint32_t));
    if (state < search->arrivals->len)
        return false;
    g_array_append_val(search->arrivals, arrival);
    if (!model_is_final(model)) {
        schedule_moves(search, state, arrival.length);
        return false;
    }
    uint64_t values[LITMUS_MAX_OBSERVED];
    return model_observe(model, values) &&
           (search->wanted ? memcmp(values, search->wanted, final_state_size(model->test)) == 0
                           : litmus_is_sought(model->test, values));
}

/* Finds all states with one number of weak steps, nearest first, or stops at the goal. */
static bool search_level(struct witness_search *search)
{
    unsigned weak = 0, other = 0;
    while (search->states.count < search->max_states) {
        const struct arrival *by_weak = (const struct arrival *)search->by_weak_step->data;
        const struct arrival *by_other = (const struct arrival *)search->by_other_step->data;
        bool has_weak = weak < search->by_weak_step->len, has_other = other < search->by_other_step->len;
        if (!has_weak && !has_other)
            break;
        bool takes_weak = has_weak && (!has_other || by_weak[weak].length < by_other[other].length);
        struct arrival arrival = takes_weak ? by_weak[weak++] : by_other[other++];
        if (model_step(search->model, search->states.entries[arrival.from], arrival.move) &&
            arrive(search, arrival))
            return true;
    }
    return false;
}

static bool find_goal(struct witness_search *search)
{
    if (!model_start(search->model))
        return false;
    bool is_found = arrive(search, (struct arrival){NO_STATE}) || search_level(search);
    while (!is_found && search->later->len && search->states.count < search->max_states) {
        GArray *spent = search->by_weak_step;
        search->by_weak_step = search->later;
        search->later = g_array_set_size(spent, 0);
        g_array_set_size(search->by_other_step, 0);
        is_found = search_level(search);
    }
    return is_found;
}

/* The moves from the start to the goal, or NULL. */
static GArray *find_moves(struct model *model, const uint64_t *wanted, bool is_reduced, uint32_t max_states)
{
    g_autoptr(GArray) arrivals = g_array_new(FALSE, FALSE, sizeof(struct arrival));
    g_autoptr(GArray) by_weak_step = g_array_copy(arrivals), by_other_step = g_array_copy(arrivals),
                      later = g_array_copy(arrivals);
    struct witness_search search = {model,        wanted,        is_reduced, max_states, .arrivals = arrivals,
                                    by_weak_step, by_other_step, later};
    GArray *moves = NULL;
    if (find_goal(&search)) {
        const struct arrival *all = (const struct arrival *)arrivals->data, *last = &all[arrivals->len - 1];
        moves = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(struct move)), last->length);
        for (; last->from != NO_STATE; last = &all[last->from])
            g_array_index(moves, struct move, last->length - 1) = last->move;
    }
    intern_clear(&search.states);
    agenda_clear(&search.agenda);
    return moves;
}

static struct witness_step replay_step(struct model *model, struct move move)
{
    struct witness_step step = {move, .read = weakness_of_read(model, move), weakness_of_order(model, move)};
    if (move.kind >= MOVE_DRAIN) {
        step.request.location = move.choice;
    } else {
        step.request = model_thread(model, move.thread)->requests[move.request];
        step.is_far = request_is_access(&step.request) && request_is_far(model, &step.request);
    }
    uint32_t state[MAX_STATE_WORDS];
    memcpy(state, model->state, sizeof state);
    model_step(model, state, move);
    step.value_read = model->value_read;
    step.value_written =
        move.kind >= MOVE_DRAIN ? model_line(model, move.choice)->head.gl2 : model->value_written;
    step.happenings_end = model->happenings->len;
    return step;
}

struct witness *witness_find(const struct exploration *exploration, const struct litmus_options *options,
                             const uint64_t *state)
{
    struct model *model = exploration->model;
    uint32_t max_states = litmus_max_states(options);
    g_autoptr(GArray) moves = find_moves(model, state, false, MIN(max_states, FULL_SEARCH_STATES));
    if (!moves)
        moves = find_moves(model, state, true, MIN(max_states, REDUCED_SEARCH_STATES));
    if (!moves)
        return NULL;

    struct witness *witness = g_new0(struct witness, 1);
    witness->exploration = exploration;
    witness->steps = g_array_new(FALSE, FALSE, sizeof(struct witness_step));
    model->happenings = witness->happenings = g_array_new(FALSE, FALSE, sizeof(struct happening));
    model_start(model);
    witness->first_happenings = witness->happenings->len;
    for (unsigned i = 0; i < moves->len; i++) {
        struct witness_step step = replay_step(model, g_array_index(moves, struct move, i));
        g_array_append_val(witness->steps, step);
    }
    model_observe(model, witness->final);
    model->happenings = NULL;
    return witness;
}

void witness_free(struct witness *witness)
{
    if (!witness)
        return;
    g_array_unref(witness->steps);
    g_array_unref(witness->happenings);
    g_free(witness);
}
