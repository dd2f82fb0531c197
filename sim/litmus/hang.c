#include "sim/litmus/hang.h"

#include "sim/litmus/explain/weakness.h"

void hang_note_deadlock(struct hang *hang, const struct model *model)
{
    for (unsigned t = 0; !hang->kind; t++)
        if (!model_has_ended(model, t))
            *hang = (struct hang){HANG_BARRIER, t, model_next_event(model, t)->statement};
}

/* Tarjan's search for strongly connected components, with a stack of its own. */
struct components {
    struct model *model;
    const struct intern_table *states;
    const struct state_graph *graph;
    struct visit {
        uint32_t order, lowest; /* From 1. `lowest` is CLOSED once its component has been judged. */
        uint32_t next_edge, parent;
    } *visits;
    GArray *open; /* The states whose component is not yet complete. */
    uint32_t visit_count;
    uint32_t *moved_in[LITMUS_MAX_THREADS]; /* By statement: the last component in which its request moved. */
    struct hang hang;
};

#define CLOSED UINT32_MAX

static uint32_t first_edge(const struct state_graph *graph, uint32_t state)
{
    return state < graph->first_edges->len ? g_array_index(graph->first_edges, uint32_t, state)
                                           : graph->edges->len;
}

/* A read of something stale explains a hang best, then any read. */
static void consider_move(struct model *model, struct move move, struct hang *hang, unsigned *best_rank)
{
    const struct request *request = &model_thread(model, move.thread)->requests[move.request];
    struct weakness weakness = weakness_of_read(model, move);
    enum hang_kind kind = weakness.kind == WEAK_STALE       ? HANG_STALE
                          : weakness.kind == WEAK_UNDRAINED ? HANG_UNDRAINED
                                                            : HANG_LOOP;
    unsigned rank = 1 + request_reads(request) + (kind != HANG_LOOP);
    if (rank > *best_rank) {
        *best_rank = rank;
        *hang = (struct hang){kind, move.thread, request->statement, request->location, weakness.level};
    }
}

/* A request that never moves within a component is pending in all of its states, so one of them tells. */
static void judge_component(struct components *search, const uint32_t *members, unsigned count)
{
    struct model *model = search->model;
    uint32_t name = search->visits[members[0]].order;
    struct hang hang = {0};
    unsigned rank = 0;
    for (unsigned i = 0; i < count; i++)
        for (uint32_t e = first_edge(search->graph, members[i]);
             e < first_edge(search->graph, members[i] + 1); e++) {
            struct edge edge = g_array_index(search->graph->edges, struct edge, e);
            if (search->visits[edge.to].lowest == CLOSED || edge.move.kind >= MOVE_DRAIN)
                continue;
            model_load(model, search->states->entries[members[i]]);
            uint32_t statement = model_thread(model, edge.move.thread)->requests[edge.move.request].statement;
            search->moved_in[edge.move.thread][statement] = name;
            consider_move(model, edge.move, &hang, &rank);
        }
    for (unsigned t = 0; t < model->test->thread_count && hang.kind; t++) {
        const struct thread_state *state = model_thread(model, t);
        for (unsigned i = 0; i < state->count; i++)
            if (search->moved_in[t][state->requests[i].statement] != name)
                return;
    }
    if (hang.kind > search->hang.kind)
        search->hang = hang;
}

static void open_state(struct components *search, uint32_t state, uint32_t parent)
{
    uint32_t order = ++search->visit_count;
    search->visits[state] = (struct visit){order, order, first_edge(search->graph, state), parent};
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

static void visit_all(struct components *search)
{
    open_state(search, 0, 0);
    for (uint32_t state = 0; search->open->len;) {
        struct visit *visit = &search->visits[state];
        if (visit->next_edge == first_edge(search->graph, state + 1)) {
            if (visit->lowest == visit->order)
                close_component(search, state);
            state = visit->parent;
            continue;
        }
        uint32_t to = g_array_index(search->graph->edges, struct edge, visit->next_edge).to;
        if (search->visits[to].order) {
            visit->lowest = MIN(visit->lowest, search->visits[to].lowest);
            visit->next_edge++;
        } else {
            open_state(search, to, state);
            state = to;
        }
    }
}

struct hang hang_find(struct model *model, const struct intern_table *states, const struct state_graph *graph)
{
    if (!graph->edges->len)
        return (struct hang){0};
    struct components search = {model, states, graph, g_new0(struct visit, states->count),
                                g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    for (unsigned t = 0; t < model->test->thread_count; t++)
        search.moved_in[t] = g_new0(uint32_t, model->test->threads[t].program->statement_count);
    visit_all(&search);
    for (unsigned t = 0; t < model->test->thread_count; t++)
        g_free(search.moved_in[t]);
    g_array_unref(search.open);
    g_free(search.visits);
    return search.hang;
}
