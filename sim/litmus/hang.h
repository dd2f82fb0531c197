/* Executions that never end. Every request completes sooner or later, but no cache ever has to give up a
 * stale line, and GL2 writes a dirty one back only if something asks for that. */
#pragma once

#include "sim/litmus/model/moves.h"

enum hang_kind {
    HANG_NONE,
    HANG_BARRIER,
    HANG_LOOP,      /* The loop sees memory as it is. */
    HANG_STALE,     /* A read goes on hitting a stale line at `level`. */
    HANG_UNDRAINED, /* A host thread's read goes on missing a dirty line in GL2. */
};

struct hang {
    enum hang_kind kind;
    uint32_t thread, statement;
    unsigned location;
    enum cache_level level;
};

struct edge {
    uint32_t to;
    struct move move;
};

/* The moves that the search followed, for states numbered from 0. */
struct state_graph {
    GArray *first_edges; /* uint32_t, by state */
    GArray *edges;
};

/* The current state is not final, and has no move. */
void hang_note_deadlock(struct hang *hang, const struct model *model);
/* Looks for a cycle that starves no request. */
struct hang hang_find(struct model *model, const struct intern_table *states,
                      const struct state_graph *graph);
