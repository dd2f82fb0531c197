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

/* The current state is not final, and its agenda has no move. */
struct hang hang_of_deadlock(const struct model *model, const struct agenda *agenda);
/* Looks among the states of a search that has kept its graph for a cycle that starves no request, and gives a
 * `state` on it. With twins, it may find one that is not there. */
struct hang hang_find(struct model *model, const struct intern_table *states, uint32_t *state);
