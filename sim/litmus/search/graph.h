/* The states that a search has stored, and the moves that it followed between them. */
#pragma once

#include "sim/litmus/model/moves.h"

struct state_edge {
    uint32_t to;
    struct move move;
    bool only_reads; /* Neither it nor the chain before it writes or computes for long. */
};

/* What was done from a stored state: a chain of steps that had no alternative, and then each of the edges. */
struct state_expansion {
    uint32_t state, chain_length, edge_count;
    bool has_choice; /* Some read could find more than one value. */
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

/* Strongly connected states. */
struct state_component {
    const uint32_t *members;
    unsigned count;
    const struct component_search *search;
};

typedef void (*component_visitor)(const struct state_component *component, void *context);

/* Visits each one that has a cycle, among the states from `first` on. */
void graph_visit_cycles(const struct intern_table *states, uint32_t first, component_visitor visit,
                        void *context);
/* Of an edge from one of its members. */
bool component_holds(const struct state_component *component, struct state_edge edge);

/* Stubborn sets could put a thread off for ever, so cycles need a state in which all moves are tried. Appends
 * enough such states to `chosen`, for the cycles among the states from `first` on. */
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
