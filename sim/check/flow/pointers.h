/* Follows code addresses through the scalar registers, to find where indirect jumps and calls go. */
#pragma once

#include "sim/check/flow/graph.h"

struct pointer_set {
    bool unknown;  /* It may be anything else too. */
    bool returns;  /* It may be the routine's return address. */
    bool external; /* It may be a symbol of another file. */
    uint32_t count;
    uint32_t targets[]; /* Statements, in order. */
};

/* Fills in the routine's `jumps` for the graph as it stands. Returns whether a jump has gained a target. */
bool pointers_resolve(struct inspection *inspection, struct routine *routine);
