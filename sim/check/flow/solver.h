/* Runs a forward analysis over every path of a routine, until nothing changes. */
#pragma once

#include "sim/check/flow/graph.h"

/* Each function is given the `context` that solve was. */
struct analysis {
    size_t state_size;
    /* Takes the state over a block's statements. Its last visit is with the state that covers every path. */
    void (*walk)(void *context, void *state, uint32_t first, uint32_t end);
    /* Makes `into` cover `from` too, and returns whether it changed. NULL joins the bytes as sets of bits. */
    bool (*join)(void *context, void *into, const void *from, bool goes_back);
    /* For a state that is more than its bytes. `to` is zeroed or holds a state. */
    void (*copy)(void *to, const void *from);
    void (*clear)(void *state);

    /* After a call by LLVM's convention. NULL zeroes the state. */
    void (*after_call)(void *context, void *state, uint32_t statement);
    /* At a return from the function's body; may be NULL. */
    void (*at_return)(void *context, void *state, uint32_t statement);
    /* Whether a subroutine is sure to leave the state alone and have no finding; may be NULL. */
    bool (*passes_through)(void *context, const void *state, const struct routine *callee);
    /* The state along one way out of a block: `state`, or one that stays valid until the next call. May be
     * NULL. */
    const void *(*along_edge)(void *context, const void *state, uint32_t from, uint32_t to);
};

/* `state` holds the entry's state, and then the one that the routine returns with. False if it never returns.
 */
bool solve(struct inspection *inspection, struct routine *routine, const struct analysis *analysis,
           void *context, void *state);
