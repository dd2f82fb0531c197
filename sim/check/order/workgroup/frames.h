/* Where a wave is: a node of a routine, in one call of it. */
#pragma once

#include "base/arena.h"
#include "sim/check/flow/graph.h"

/* One call of a subroutine, or the function's body. Made only once. */
struct call_frame {
    const struct call_frame *caller;
    const struct routine *routine;
    uint32_t call; /* A node of the caller's routine. */
    uint32_t id, depth;
    uint64_t rank;
    /* By node: its place in an order in which every edge leads on but a loop's way back, and a loop comes
     * whole before what follows it. */
    const uint32_t *places;
};

/* Start with only `inspection` set. */
struct call_frames {
    struct inspection *inspection;
    GHashTable *frames, *places;
    struct arena arena;
};

void call_frames_clear(struct call_frames *frames);
/* `caller` is NULL for the body. */
const struct call_frame *call_frame_for(struct call_frames *frames, const struct call_frame *caller,
                                        uint32_t call, const struct routine *routine);

/* That order over all frames, as far as a number can hold it. */
uint64_t frame_rank(const struct call_frame *frame, uint32_t node);
