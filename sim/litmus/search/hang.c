#include "sim/litmus/search/hang.h"

#include "sim/litmus/model/barriers.h"
#include "sim/litmus/model/issue.h"
#include "sim/litmus/model/reductions/waiting.h"
#include "sim/litmus/model/step.h"
#include "sim/litmus/model/weakness.h"
#include "sim/litmus/search/graph.h"

struct hang hang_of_deadlock(const struct model *model, const struct agenda *agenda)
{
    for (const struct agent *agent = agenda->agents; agent < agenda->agents + agenda->agent_count; agent++) {
        if (agent->blocker != AGENT_WAITING)
            continue;
        const struct request *request = &model_thread(model, agent->thread)->requests[agent->request];
        return (struct hang){request->path == PATH_BARRIER ? HANG_BARRIER : HANG_LOOP, agent->thread,
                             request->statement, agent->location};
    }
    unsigned t = 0;
    while (model_has_ended(model, t))
        t++;
    return (struct hang){HANG_BARRIER, t, model_next_event(model, t)->statement};
}

struct hang_search {
    struct model *model;
    const struct intern_table *states;
    GHashTable *moved; /* The threads' statements whose requests move in the component being judged. */
    struct hang hang;
    uint32_t hang_state;
};

static void *mover_key(const struct model *model, unsigned thread, uint32_t statement)
{
    return GSIZE_TO_POINTER((size_t)statement * LITMUS_MAX_THREADS + __builtin_ctz(model->twins[thread]));
}

/* A read of something stale explains a hang best, then any read. */
static void consider_move(struct hang_search *search, struct move move, struct hang *hang,
                          unsigned *best_rank)
{
    struct model *model = search->model;
    struct hang found = {HANG_LOOP, move.thread};
    unsigned rank = 1;
    if (move.kind == MOVE_RESUME) {
        found.statement = model_next_event(model, move.thread)->statement;
    } else {
        const struct request *request = &model_thread(model, move.thread)->requests[move.request];
        struct weakness weakness = weakness_of_read(model, move);
        enum hang_kind kind = weakness.kind == WEAK_STALE       ? HANG_STALE
                              : weakness.kind == WEAK_UNDRAINED ? HANG_UNDRAINED
                                                                : HANG_LOOP;
        rank += (request_reads(request) && !request->is_data) + request_reads(request) + (kind != HANG_LOOP);
        found = (struct hang){kind, move.thread, request->statement, request->location, weakness.level};
    }
    g_hash_table_add(search->moved, mover_key(model, move.thread, found.statement));
    if (rank > *best_rank) {
        *best_rank = rank;
        *hang = found;
    }
}

/* A poll that waits could be going round its loop all the while, with the cache operations that follow it,
 * and a barrier that has not opened starves nobody. */
static void note_waiting_polls(struct hang_search *search)
{
    struct model *model = search->model;
    for (unsigned t = 0; t < model->test->thread_count; t++) {
        const struct thread_state *state = model_thread(model, t);
        bool is_in_trip = false;
        for (unsigned i = 0; i < state->count; i++) {
            const struct request *request = &state->requests[i];
            if (request->path != PATH_BARRIER)
                is_in_trip |= request->returns && !request->is_data && request_reads_next(model, request) &&
                              best_gain(model, t, i, level_read_last(model, request)) == GAIN_NONE;
            if (request->path == PATH_BARRIER ? barrier_request_waits(model, t, request) : is_in_trip)
                g_hash_table_add(search->moved, mover_key(model, t, request->statement));
        }
    }
}

static void consider_edge(struct hang_search *search, const struct state_expansion *expansion,
                          struct move last, struct hang *hang, unsigned *rank)
{
    struct model *model = search->model;
    model_load(model, intern_entry(search->states, expansion->state));
    for (unsigned i = 0; i <= expansion->chain_length; i++) {
        struct move move = i < expansion->chain_length ? expansion->chain[i] : last;
        note_waiting_polls(search);
        if (move.kind != MOVE_DRAIN && move.kind != MOVE_REFRESH)
            consider_move(search, move, hang, rank);
        if (i < expansion->chain_length)
            model_step_on(model, move);
    }
}

/* A request that never moves within a component is pending in all of its states, so one of them tells. A
 * request to data need be done only if its thread is held for it. */
static bool starves(const struct hang_search *search, unsigned thread)
{
    const struct model *model = search->model;
    const struct thread_state *state = model_thread(model, thread);
    int holder = model->is_kernel ? request_holding_thread(model, thread) : -1;
    for (unsigned i = 0; i < state->count; i++)
        if ((!state->requests[i].is_data || (int)i == holder) &&
            !g_hash_table_contains(search->moved, mover_key(model, thread, state->requests[i].statement)))
            return true;
    const struct thread_event *event =
        model->is_kernel && !model_is_held(model, thread) ? model_next_event(model, thread) : NULL;
    return event && event->kind == EVENT_PAUSE &&
           !g_hash_table_contains(search->moved, mover_key(model, thread, event->statement));
}

static void judge_component(const struct state_component *component, void *context)
{
    struct hang_search *search = context;
    struct hang hang = {0};
    unsigned rank = 0;
    for (unsigned i = 0; i < component->count; i++) {
        const struct state_expansion *expansion =
            state_note(search->states, component->members[i])->expansion;
        for (uint32_t e = 0; e < expansion->edge_count; e++)
            if (component_holds(component, expansion->edges[e]))
                consider_edge(search, expansion, expansion->edges[e].move, &hang, &rank);
    }
    for (unsigned t = 0; t < search->model->test->thread_count && hang.kind; t++)
        hang.kind = starves(search, t) ? HANG_NONE : hang.kind;
    if (hang.kind > search->hang.kind) {
        search->hang = hang;
        search->hang_state = component->members[0];
    }
    g_hash_table_remove_all(search->moved);
}

struct hang hang_find(struct model *model, const struct intern_table *states, uint32_t *state)
{
    g_autoptr(GHashTable) moved = g_hash_table_new(NULL, NULL);
    struct hang_search search = {model, states, moved};
    graph_visit_cycles(states, 0, judge_component, &search);
    *state = search.hang_state;
    return search.hang;
}
