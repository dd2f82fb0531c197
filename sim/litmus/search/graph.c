#include "sim/litmus/search/graph.h"

#include "sim/litmus/model/reductions/symmetry.h"
#include "sim/litmus/model/step.h"

#define CLOSED UINT32_MAX

/* Tarjan's search, with a stack of its own. */
struct component_search {
    const struct intern_table *states;
    uint32_t first, visit_count;
    struct component_visit {
        uint32_t order, lowest; /* From 1. `lowest` is CLOSED once its component has been visited. */
        uint32_t next_edge, parent;
    } *visits;    /* By state, from `first` on. */
    GArray *open; /* The states whose component is not yet complete. */
    component_visitor visit;
    void *context;
};

static struct component_visit *visit_of(const struct component_search *search, uint32_t state)
{
    return &search->visits[state - search->first];
}

bool component_holds(const struct state_component *component, struct state_edge edge)
{
    return edge.to >= component->search->first && visit_of(component->search, edge.to)->lowest != CLOSED;
}

static void open_state(struct component_search *search, uint32_t state, uint32_t parent)
{
    uint32_t order = ++search->visit_count;
    *visit_of(search, state) = (struct component_visit){order, order, 0, parent};
    g_array_append_val(search->open, state);
}

static void close_component(struct component_search *search, uint32_t root)
{
    const uint32_t *open = (const uint32_t *)search->open->data;
    unsigned first = search->open->len - 1;
    while (open[first] != root)
        first--;
    struct state_component component = {&open[first], search->open->len - first, search};
    const struct state_expansion *expansion = state_note(search->states, root)->expansion;
    bool has_cycle = false;
    for (uint32_t i = 0; expansion && i < expansion->edge_count; i++)
        has_cycle |= component_holds(&component, expansion->edges[i]);
    if (has_cycle)
        search->visit(&component, search->context);
    for (unsigned i = first; i < search->open->len; i++)
        visit_of(search, open[i])->lowest = CLOSED;
    g_array_set_size(search->open, first);
}

static void visit_from(struct component_search *search, uint32_t root)
{
    open_state(search, root, root);
    for (uint32_t state = root; search->open->len;) {
        struct component_visit *visit = visit_of(search, state);
        const struct state_expansion *expansion = state_note(search->states, state)->expansion;
        if (!expansion || visit->next_edge == expansion->edge_count) {
            if (visit->lowest == visit->order)
                close_component(search, state);
            state = visit->parent;
            continue;
        }
        uint32_t to = expansion->edges[visit->next_edge].to;
        if (to >= search->first && !visit_of(search, to)->order) {
            open_state(search, to, state);
            state = to;
            continue;
        }
        if (to >= search->first)
            visit->lowest = MIN(visit->lowest, visit_of(search, to)->lowest);
        visit->next_edge++;
    }
}

/* A full expansion replaces a chain, so one state may no longer lead to all the others. */
void graph_visit_cycles(const struct intern_table *states, uint32_t first, component_visitor visit,
                        void *context)
{
    g_autofree struct component_visit *visits = g_new0(struct component_visit, states->count - first + 1);
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    struct component_search search = {states, first, 0, visits, open, visit, context};
    for (uint32_t root = first; root < states->count; root++)
        if (!visit_of(&search, root)->order)
            visit_from(&search, root);
}

/* A cycle that only reads, and with no choice of values, is a hang only if nothing can leave it. So it needs
 * a full expansion only then. In any other component, each cycle has an edge to a state that was visited no
 * later. */
static void choose_in_component(const struct state_component *component, void *chosen)
{
    const struct component_search *search = component->search;
    bool only_reads = true, has_exit = false;
    for (unsigned i = 0; i < component->count; i++) {
        const struct state_expansion *expansion =
            state_note(search->states, component->members[i])->expansion;
        only_reads &= !expansion->has_choice;
        for (const struct state_edge *edge = expansion->edges;
             edge < expansion->edges + expansion->edge_count; edge++) {
            only_reads &= edge->only_reads || !component_holds(component, *edge);
            has_exit |= !component_holds(component, *edge);
        }
    }
    if (only_reads && !has_exit)
        g_array_append_val(chosen, component->members[0]);
    for (unsigned i = 0; i < component->count && !only_reads; i++) {
        const struct state_expansion *expansion =
            state_note(search->states, component->members[i])->expansion;
        bool goes_back = false;
        for (const struct state_edge *edge = expansion->edges;
             edge < expansion->edges + expansion->edge_count; edge++)
            goes_back |= component_holds(component, *edge) &&
                         visit_of(search, edge->to)->order <= visit_of(search, expansion->state)->order;
        if (goes_back)
            g_array_append_val(chosen, component->members[i]);
    }
}

/* An older state leads to a younger one only if it is full, so a cycle with no full state is among the new
 * ones. */
void graph_break_cycles(const struct intern_table *states, uint32_t first, GArray *chosen)
{
    graph_visit_cycles(states, first, choose_in_component, chosen);
}

static void add_moves(GArray *path, const struct move *moves, unsigned count, const uint32_t *names)
{
    for (unsigned i = 0; i < count; i++) {
        struct move move = moves[i];
        move.thread = names[move.thread];
        if (move.kind == MOVE_FORWARD)
            move.choice = names[move.choice];
        g_array_append_val(path, move);
    }
}

static void rename_after(struct model *model, const struct intern_table *states,
                         const struct state_note *note, uint32_t *names)
{
    uint32_t origins[LITMUS_MAX_THREADS], old[LITMUS_MAX_THREADS];
    model_load(model, intern_entry(states, note->parent->state));
    for (unsigned i = 0; i <= note->parent->chain_length; i++)
        model_step_on(model, i < note->parent->chain_length ? note->parent->chain[i] : note->move);
    model_sort_twins(model, origins);
    memcpy(old, names, sizeof old);
    for (unsigned t = 0; t < model->test->thread_count; t++)
        names[t] = old[origins[t]];
}

GArray *graph_path(struct model *model, const struct intern_table *states, struct trail trail,
                   uint32_t *names)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    for (uint32_t state = trail.state; state != 0; state = state_note(states, state)->parent->state)
        g_ptr_array_add(notes, state_note(states, state));
    for (unsigned t = 0; t < LITMUS_MAX_THREADS; t++)
        names[t] = t;
    GArray *path = g_array_new(FALSE, FALSE, sizeof(struct move));
    for (unsigned i = notes->len; i-- > 0;) {
        const struct state_note *note = notes->pdata[i];
        add_moves(path, note->parent->chain, note->parent->chain_length, names);
        add_moves(path, &note->move, 1, names);
        if (model->has_twins)
            rename_after(model, states, note, names);
    }
    if (trail.moves)
        add_moves(path, (const struct move *)trail.moves->data, trail.moves->len, names);
    return path;
}
