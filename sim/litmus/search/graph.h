/* The states that a search has stored, and the moves that it followed between them. */
#pragma once

#include "sim/litmus/model/moves.h"

struct state_edge {
    uint32_t to;
    struct move move;
};

/* What was done from a stored state: a chain of steps that had no alternative, and then each of the edges. */
struct state_expansion {
    uint32_t state, chain_length, edge_count;
    bool is_full; /* It tried every move, and not only a stubborn set. */
    const struct move *chain;
    struct state_edge edges[];
};

/* Beside each state, in a search that keeps its graph. */
struct state_note {
    const struct state_expansion *expansion; /* NULL until it has been expanded. */
    const struct state_expansion *parent;    /* With `move`, how it was first reached. */
    struct move move;
};

static inline struct state_note *state_note(const struct intern_table *states, uint32_t number)
{
    return intern_note(states, number);
}

/* Stubborn sets could put a thread off for ever, so each cycle needs a state in which all moves are tried.
 * Appends enough such states to `chosen`, for the cycles among the states from `first` on. */
void graph_break_cycles(const struct intern_table *states, uint32_t first, GArray *chosen);

/* Where something happened: at a stored state, after these moves. */
struct trail {
    uint32_t state;
    GArray *moves;
};

/* The moves from the initial state to the trail's end. Sorting twins renames threads on the way, so `names`
 * gets the name that each thread of the trail's state has in that execution. */
GArray *graph_path(struct model *model, const struct intern_table *states, struct trail trail,
                   uint32_t *names);
