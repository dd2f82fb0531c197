#include "sim/litmus/search/hang.h"

#include "sim/litmus/model/issue.h"
#include "sim/litmus/model/step.h"
#include "sim/litmus/model/waiting.h"
#include "sim/litmus/model/weakness.h"
#include "sim/litmus/search/graph.h"

struct hang hang_of_deadlock(const struct model *model, const struct agenda *agenda)
{
    for (const struct agent *agent = agenda->agents; agent < agenda->agents + agenda->agent_count; agent++)
        if (agent->blocker == AGENT_WAITING)
            return (struct hang){HANG_LOOP, agent->thread,
                                 model_thread(model, agent->thread)->requests[agent->request].statement,
                                 agent->location};
    unsigned t = 0;
    while (model_has_ended(model, t))
        t++;
    return (struct hang){HANG_BARRIER, t, model_next_event(model, t)->statement};
}

/* Tarjan's search for strongly connected components, with a stack of its own. */
struct components {
    struct model *model;
    const struct intern_table *states;
    struct visit {
        uint32_t order, lowest; /* From 1. `lowest` is CLOSED once its component has been judged. */
        uint32_t next_edge, parent;
    } *visits;
    GArray *open; /* The states whose component is not yet complete. */
    uint32_t visit_count;
    GHashTable *moved; /* The threads' statements whose requests move in the component being judged. */
    struct hang hang;
    uint32_t hang_state;
};

#define CLOSED UINT32_MAX

static uint32_t edge_count(const struct components *search, uint32_t state)
{
    const struct state_expansion *expansion = state_note(search->states, state)->expansion;
    return expansion ? expansion->edge_count : 0;
}

static void *mover_key(const struct model *model, unsigned thread, uint32_t statement)
{
    return GSIZE_TO_POINTER((size_t)statement * LITMUS_MAX_THREADS + __builtin_ctz(model->twins[thread]));
}

/* A read of something stale explains a hang best, then any read. */
static void consider_move(struct components *search, struct move move, struct hang *hang, unsigned *best_rank)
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

/* A poll that waits could be going round its loop all the while. */
static void note_waiting_polls(struct components *search)
{
    struct model *model = search->model;
    for (unsigned t = 0; t < model->test->thread_count; t++) {
        const struct thread_state *state = model_thread(model, t);
        for (unsigned i = 0; i < state->count; i++) {
            const struct request *read = &state->requests[i];
            if (read->returns && !read->is_data &&
                (read->path == PATH_VECTOR) == (read->phase == PHASE_QUEUED) &&
                best_gain(model, t, i, level_read_last(read)) == GAIN_NONE)
                g_hash_table_add(search->moved, mover_key(model, t, read->statement));
        }
    }
}

static void consider_edge(struct components *search, const struct state_expansion *expansion,
                          struct move last, struct hang *hang, unsigned *rank)
{
    struct model *model = search->model;
    uint32_t state[MAX_STATE_WORDS];
    model_load(model, intern_entry(search->states, expansion->state));
    for (unsigned i = 0; i <= expansion->chain_length; i++) {
        struct move move = i < expansion->chain_length ? expansion->chain[i] : last;
        note_waiting_polls(search);
        if (move.kind != MOVE_DRAIN && move.kind != MOVE_REFRESH)
            consider_move(search, move, hang, rank);
        if (i < expansion->chain_length)
            model_step(model, memcpy(state, model->state, model->state_words * sizeof *state), move);
    }
}

/* A request that never moves within a component is pending in all of its states, so one of them tells. A
 * request to data need be done only if its thread is held for it. */
static bool starves(const struct components *search, unsigned thread)
{
    const struct model *model = search->model;
    const struct thread_state *state = model_thread(model, thread);
    int holder = model->is_kernel ? request_holding_thread(model, thread) : -1;
    for (unsigned i = 0; i < state->count; i++)
        if ((!state->requests[i].is_data || (int)i == holder) &&
            !g_hash_table_contains(search->moved, mover_key(model, thread, state->requests[i].statement)))
            return true;
    const struct thread_event *event = model->is_kernel ? model_next_event(model, thread) : NULL;
    return event && event->kind == EVENT_PAUSE &&
           !g_hash_table_contains(search->moved, mover_key(model, thread, event->statement));
}

static void judge_component(struct components *search, const uint32_t *members, unsigned count)
{
    struct hang hang = {0};
    unsigned rank = 0;
    for (unsigned i = 0; i < count; i++)
        for (uint32_t e = 0; e < edge_count(search, members[i]); e++) {
            const struct state_expansion *expansion = state_note(search->states, members[i])->expansion;
            if (search->visits[expansion->edges[e].to].lowest != CLOSED)
                consider_edge(search, expansion, expansion->edges[e].move, &hang, &rank);
        }
    for (unsigned t = 0; t < search->model->test->thread_count && hang.kind; t++)
        hang.kind = starves(search, t) ? HANG_NONE : hang.kind;
    if (hang.kind > search->hang.kind) {
        search->hang = hang;
        search->hang_state = members[0];
    }
    if (rank)
        g_hash_table_remove_all(search->moved);
}

static void open_state(struct components *search, uint32_t state, uint32_t parent)
{
    uint32_t order = ++search->visit_count;
    search->visits[state] = (struct visit){order, order, 0, parent};
    g_array_append_val(search->open, state);
}

static void close_component(struct components *search, uint32_t root)
{
    const uint32_t *open = (const uint32_t *)search->open->data;
    unsigned first = search->open->len - 1;
    while (open[first] != root)
        first--;
    judge_component(search, &open[first], search->open->len - first);
    for (unsigned i = first; i < search->open->len; i++)
        search->visits[open[i]].lowest = CLOSED;
    g_array_set_size(search->open, first);
}

static void visit_all(struct components *search, uint32_t root)
{
    open_state(search, root, root);
    for (uint32_t state = root; search->open->len;) {
        struct visit *visit = &search->visits[state];
        if (visit->next_edge == edge_count(search, state)) {
            if (visit->lowest == visit->order)
                close_component(search, state);
            state = visit->parent;
            continue;
        }
        uint32_t to = state_note(search->states, state)->expansion->edges[visit->next_edge].to;
        if (search->visits[to].order) {
            visit->lowest = MIN(visit->lowest, search->visits[to].lowest);
            visit->next_edge++;
        } else {
            open_state(search, to, state);
            state = to;
        }
    }
}

struct hang hang_find(struct model *model, const struct intern_table *states, uint32_t *state)
{
    g_autofree struct visit *visits = g_new0(struct visit, states->count + 1);
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_autoptr(GHashTable) moved = g_hash_table_new(NULL, NULL);
    struct components search = {model, states, visits, open, .moved = moved};
    /* A full expansion replaces a chain, so the first state may no longer lead to all the others. */
    for (uint32_t root = 0; root < states->count; root++)
        if (!visits[root].order)
            visit_all(&search, root);
    *state = search.hang_state;
    return search.hang;
}
