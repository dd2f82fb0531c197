#include "sim/litmus/search/graph.h"

#include "sim/litmus/model/step.h"
#include "sim/litmus/model/symmetry.h"

enum colour { UNSEEN, ON_PATH, DONE };

struct path_entry {
    uint32_t state, next_edge;
};

/* An older state leads to a younger one only if it is full, so a cycle with no full state is among the new
 * ones. */
void graph_break_cycles(const struct intern_table *states, uint32_t first, GArray *chosen)
{
    g_autofree uint8_t *colours = g_new0(uint8_t, states->count - first + 1);
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(struct path_entry));
    for (uint32_t root = first; root < states->count; root++) {
        if (colours[root - first] == UNSEEN)
            g_array_append_val(path, ((struct path_entry){root}));
        while (path->len) {
            struct path_entry *top = &g_array_index(path, struct path_entry, path->len - 1);
            const struct state_expansion *expansion = state_note(states, top->state)->expansion;
            colours[top->state - first] = ON_PATH;
            uint32_t to =
                top->next_edge < expansion->edge_count ? expansion->edges[top->next_edge++].to : UINT32_MAX;
            bool closes_cycle = to != UINT32_MAX && to >= first && colours[to - first] == ON_PATH;
            if (closes_cycle)
                g_array_append_val(chosen, top->state);
            if (closes_cycle || to == UINT32_MAX) {
                colours[top->state - first] = DONE;
                g_array_set_size(path, path->len - 1);
            } else if (to >= first && colours[to - first] == UNSEEN) {
                g_array_append_val(path, ((struct path_entry){to}));
            }
        }
    }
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
    uint32_t state[MAX_STATE_WORDS], origins[LITMUS_MAX_THREADS], old[LITMUS_MAX_THREADS];
    model_load(model, intern_entry(states, note->parent->state));
    for (unsigned i = 0; i <= note->parent->chain_length; i++) {
        memcpy(state, model->state, sizeof state);
        model_step(model, state, i < note->parent->chain_length ? note->parent->chain[i] : note->move);
    }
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
