#include "sim/litmus/explain/witness.h"

#include "base/bytes.h"
#include "sim/exec/barrier.h"
#include "sim/litmus/model/barriers.h"
#include "sim/litmus/model/engine.h"
#include "sim/litmus/model/observe.h"
#include "sim/litmus/model/reductions/stubborn.h"
#include "sim/litmus/model/setup.h"
#include "sim/litmus/model/step.h"

/* A reduced search fixes the order of steps that do not interfere, which can make harmless ones look weak. So
 * it is used only where the full one needs more states than this. */
enum { FULL_SEARCH_STATES = 50000, REDUCED_SEARCH_STATES = 2000000, FAULT_SEARCH_STATES = 20000 };

/* How a state is reached. */
struct arrival {
    uint32_t from, length;
    struct move move;
};

#define NO_STATE UINT32_MAX

/* The one that is not NULL, or else any final state that the test seeks. */
struct witness_goal {
    const uint64_t *final;
    const struct obstacle *fault;
    const uint32_t *state;
};

struct witness_search {
    struct model *model;
    struct witness_goal goal;
    bool is_reduced;
    uint32_t max_states;
    struct agenda agenda;
    struct intern_table states;
    GArray *arrivals; /* By state. */
    /* Moves yet to be made, each list in order of length: after as many weak steps as the states now being
     * found have, by a weak step or by another; and after one more. */
    GArray *by_weak_step, *by_other_step, *later;
};

/* Data takes effect as it issues, so to overtake it bears only on a conflict with it. `fault` may be NULL. */
static uint32_t data_threads(const struct obstacle *fault)
{
    if (!fault || fault->kind < OBSTACLE_RACE)
        return 0;
    return fault->other_thread == NO_THREAD ? UINT32_MAX : 1U << fault->other_thread;
}

/* A step into a queue that no other wave uses can be neither weak nor in anybody's way. */
static bool take_private_step(struct witness_search *search)
{
    struct model *model = search->model;
    for (unsigned i = 0; i < search->agenda.agent_count; i++) {
        const struct agent *agent = &search->agenda.agents[i];
        if (agent->blocker == AGENT_ENABLED && !model->holds_stores && agent->next.queues != USES_BARRIER &&
            agent->next.queues && !agent->next.reads && agent->kind == AGENT_REQUEST && !agent->next.writes &&
            model->neighbours[agent->thread] == 1U << agent->thread) {
            agenda_add_moves(&search->agenda, model, agent);
            return true;
        }
    }
    return false;
}

static void schedule_moves(struct witness_search *search, uint32_t state, uint32_t length)
{
    struct model *model = search->model;
    if (search->is_reduced) {
        agenda_take_reduced(&search->agenda, model);
    } else {
        agenda_fill(&search->agenda, model);
        if (!take_private_step(search))
            agenda_take_all(&search->agenda, model);
    }
    for (unsigned i = 0; i < search->agenda.move_count; i++) {
        struct arrival arrival = {state, length + 1, search->agenda.moves[i]};
        bool is_weak = weakness_of_read(model, arrival.move).kind ||
                       weakness_of_order(model, arrival.move, data_threads(search->goal.fault)).kind;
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
    const struct witness_goal *goal = &search->goal;
    if (goal->state && !memcmp(goal->state, model->state, model->state_words * sizeof(uint32_t)))
        return true;
    if (!model_is_final(model)) {
        schedule_moves(search, state, arrival.length);
        return false;
    }
    uint64_t values[LITMUS_MAX_OBSERVED];
    return !goal->fault && !goal->state && model_observe(model, values) &&
           (goal->final ? memcmp(values, goal->final, final_state_size(model->test)) == 0
                        : litmus_is_sought(model->test, values));
}

static bool is_same_fault(const struct obstacle *met, const struct obstacle *fault)
{
    if (fault->kind == OBSTACLE_WRONG_RESULT)
        return met->why == fault->why;
    return met->kind == fault->kind && met->thread == fault->thread && met->statement == fault->statement &&
           (met->why ||
            (met->other_thread == fault->other_thread && met->other_statement == fault->other_statement));
}

static bool meets_fault(struct witness_search *search, struct arrival arrival)
{
    if (!search->goal.fault || !is_same_fault(&search->model->obstacle, search->goal.fault))
        return false;
    g_array_append_val(search->arrivals, arrival);
    return true;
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
        if (model_step(search->model, intern_entry(&search->states, arrival.from), arrival.move)
                ? arrive(search, arrival)
                : meets_fault(search, arrival))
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
static GArray *find_moves(struct model *model, struct witness_goal goal, bool is_reduced, uint32_t max_states)
{
    g_autoptr(GArray) arrivals = g_array_new(FALSE, FALSE, sizeof(struct arrival));
    g_autoptr(GArray) by_weak_step = g_array_copy(arrivals), by_other_step = g_array_copy(arrivals),
                      later = g_array_copy(arrivals);
    struct witness_search search = {model,        goal,          is_reduced, max_states, .arrivals = arrivals,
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

/* A kernel has many of these, which would bury the steps that matter. */
static bool is_routine(const struct model *model, unsigned thread, const struct request *request,
                       const struct obstacle *fault)
{
    if (request->is_data)
        return fault->kind < OBSTACLE_RACE || !request_writes(request) ||
               !byte_set_has(request->transfer->bytes, fault->place);
    if (request->kind == REQUEST_BARRIER)
        return (int)request->transfer->pieces[0].value == WORKGROUP_BARRIER_ID;
    bool came_too_soon = fault->kind == OBSTACLE_STALE_READ && (model->mates[fault->thread] >> thread & 1) &&
                         request_uses(request, fault->level);
    return request->kind == REQUEST_INVALIDATE && !came_too_soon;
}

/* A kernel's location may hold more than the access is to. */
static void narrow_values(struct model *model, struct witness_step *step)
{
    const struct transfer *transfer = step->request.transfer;
    uint64_t place = transfer->pieces[0].place, end = place;
    for (const struct piece *piece = transfer->pieces; piece < transfer->pieces + transfer->piece_count;
         piece++) {
        if (piece->place < place || (piece->lane != transfer->pieces[0].lane && piece->place >= end))
            return;
        end = MAX(end, piece->place + piece->size);
    }
    step->value_bytes = end - place <= sizeof(uint64_t) ? end - place : 0;
    const struct location *location = &model->test->locations[step->request.location];
    uint64_t *values[] = {&step->value_read, &step->value_written, &step->read.fresh_value};
    for (size_t i = 0; i < G_N_ELEMENTS(values) && step->value_bytes; i++) {
        uint8_t bytes[LINE_BYTES];
        location_unpack(&model->core->surroundings.bytes, location, *values[i], bytes);
        *values[i] = little_endian(bytes + (place_address(place) - location->address), step->value_bytes);
    }
}

static struct witness_step replay_step(struct model *model, struct move move, const struct obstacle *fault)
{
    struct witness_step step = {move, .read = weakness_of_read(model, move),
                                weakness_of_order(model, move, data_threads(fault))};
    bool moves_line = move.kind == MOVE_DRAIN || move.kind == MOVE_REFRESH;
    if (move.kind >= MOVE_DRAIN) {
        step.request.location = move.choice;
    } else {
        step.request = model_thread(model, move.thread)->requests[move.request];
        step.is_far =
            request_is_access(&step.request) && !step.request.is_data && request_is_far(model, &step.request);
        step.is_near = request_is_near(model, &step.request);
    }
    step.cited = step.request.statement;
    model_step_on(model, move);
    step.is_routine =
        model->is_kernel && !step_is_weak(&step) && is_routine(model, move.thread, &step.request, fault);
    step.value_read = model->value_read;
    if (step.is_near && move.kind == MOVE_ENTER)
        step.value_read = model->value_written = engine_value(model, move.thread, step.request.location, 0);
    step.value_written = moves_line ? model_line(model, move.choice)->head.gl2 : model->value_written;
    if (model->is_kernel && step_has_values(&step))
        narrow_values(model, &step);
    step.happenings_end = model->happenings->len;
    return step;
}

/* Whether the step only finds again what its wave has found since any step last changed something. */
static bool is_idle_trip(const struct witness *witness, const struct witness_step *step)
{
    for (unsigned i = witness->steps->len; step_only_reads(step) && i-- > 0;) {
        const struct witness_step *earlier = witness_step(witness, i);
        if (step_changes_memory(earlier))
            break;
        if (step_only_reads(earlier) && earlier->move.thread == step->move.thread &&
            earlier->request.statement == step->request.statement &&
            earlier->request.location == step->request.location && earlier->value_read == step->value_read)
            return true;
    }
    return false;
}

static struct witness *replay(const struct exploration *exploration, const GArray *moves, bool ends_in_fault)
{
    struct model *model = exploration->model;
    struct witness *witness = g_new0(struct witness, 1);
    witness->exploration = exploration;
    witness->ends_in_fault = ends_in_fault;
    witness->is_shortest = true;
    witness->steps = g_array_new(FALSE, FALSE, sizeof(struct witness_step));
    model->happenings = witness->happenings = g_array_new(FALSE, FALSE, sizeof(struct happening));
    model_start(model);
    witness->first_happenings = witness->happenings->len;
    for (unsigned i = 0; i < moves->len; i++) {
        struct witness_step step =
            replay_step(model, g_array_index(moves, struct move, i), &exploration->obstacle);
        step.is_routine |= witness_hangs(witness) && is_idle_trip(witness, &step);
        g_array_append_val(witness->steps, step);
    }
    if (!ends_in_fault)
        model_observe(model, witness->final);
    model->happenings = NULL;
    return witness;
}

struct witness *witness_find(const struct exploration *exploration, const uint64_t *state)
{
    struct model *model = exploration->model;
    uint32_t max_states = litmus_max_states(&exploration->options);
    for (uint64_t placement = 0; model_place(model, placement); placement++) {
        if (model_placement_is_covered(model))
            continue;
        g_autoptr(GArray) moves =
            find_moves(model, (struct witness_goal){state}, false, MIN(max_states, FULL_SEARCH_STATES));
        if (!moves)
            moves =
                find_moves(model, (struct witness_goal){state}, true, MIN(max_states, REDUCED_SEARCH_STATES));
        if (moves)
            return replay(exploration, moves, false);
    }
    return NULL;
}

static bool can_take(struct model *model, struct agenda *agenda, struct move move)
{
    agenda_fill(agenda, model);
    agenda_take_all(agenda, model);
    for (unsigned i = 0; i < agenda->move_count; i++)
        if (!memcmp(&agenda->moves[i], &move, sizeof move))
            return true;
    return false;
}

/* Drops the moves of some threads from `first` on, if the rest still lead to the fault. */
static bool drop_moves(struct model *model, GArray *path, const struct obstacle *fault, uint32_t threads,
                       unsigned first)
{
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(struct move));
    struct agenda agenda = {0};
    bool goes_on = model_start(model);
    for (unsigned i = 0; i < path->len && goes_on; i++) {
        struct move move = g_array_index(path, struct move, i);
        if (i >= first && (threads >> move.thread & 1))
            continue;
        g_array_append_val(kept, move);
        goes_on = can_take(model, &agenda, move) && model_step_on(model, move);
    }
    agenda_clear(&agenda);
    bool is_enough = is_same_fault(&model->obstacle, fault) && kept->len < path->len;
    if (is_enough)
        g_array_append_vals(g_array_set_size(path, 0), kept->data, kept->len);
    return is_enough;
}

/* The search takes along whatever other waves happen to do. So whole workgroups are dropped, and then the
 * last moves of each wave, as far as they can be. */
static void shorten(struct model *model, GArray *path, const struct obstacle *fault)
{
    enum { LONGEST_PATH = 2000 };
    for (unsigned t = 0; t < model->test->thread_count && path->len < LONGEST_PATH; t++)
        drop_moves(model, path, fault, model->peers[t], 0);
    for (unsigned t = 0; t < model->test->thread_count && path->len < LONGEST_PATH; t++)
        for (unsigned i = path->len; i-- > 0;)
            if (i < path->len && g_array_index(path, struct move, i).thread == t &&
                !drop_moves(model, path, fault, 1U << t, i))
                break;
}

static GArray *find_fault(struct model *model, struct witness_goal goal)
{
    GArray *moves = find_moves(model, goal, false, FAULT_SEARCH_STATES);
    /* That search may have strayed into sharing that the layout does not know. */
    if (model->core->surroundings.sharing.is_outdated)
        g_clear_pointer(&moves, g_array_unref);
    return moves;
}

/* The search takes weak steps as they come, which would make any deadlock look like a matter of fences. */
static GArray *least_weak_path(struct model *model, const GArray *path)
{
    model_start(model);
    for (unsigned i = 0; i < path->len; i++)
        model_step_on(model, g_array_index(path, struct move, i));
    g_autofree uint32_t *state = g_memdup2(model->state, model->state_words * sizeof(uint32_t));
    return find_fault(model, (struct witness_goal){.state = state});
}

struct witness *witness_of_fault(const struct exploration *exploration)
{
    struct model *model = exploration->model;
    const struct obstacle *fault = &exploration->obstacle;
    model_place(model, exploration->placement);
    g_autoptr(GArray) moves =
        fault->kind > OBSTACLE_UNDECIDED ? find_fault(model, (struct witness_goal){.fault = fault}) : NULL;
    if (moves)
        return replay(exploration, moves, true);
    if (!exploration->path)
        return NULL;
    g_autoptr(GArray) path = g_array_copy(exploration->path);
    if (fault->kind > OBSTACLE_UNDECIDED)
        shorten(model, path, fault);
    else if (model->is_kernel)
        moves = least_weak_path(model, path);
    struct witness *witness = replay(exploration, moves ? moves : path, true);
    witness->is_shortest = false;
    return witness;
}

void witness_free(struct witness *witness)
{
    if (!witness)
        return;
    g_array_unref(witness->steps);
    g_array_unref(witness->happenings);
    g_clear_pointer(&witness->callers, g_hash_table_unref);
    g_free(witness);
}
