/* What each wait costs. */
#pragma once

#include "isa/program.h"
#include "sim/run/resources.h"

struct gpu;

struct wait_cost {
    uint32_t statement;
    uint64_t executions, cycles; /* Over all waves. */
    /* Of its longest stall: an enum counter or STALL_BARRIER, and the operation that ended it, if any. */
    unsigned reason;
    uint32_t held_by;
    uint64_t longest;
    uint64_t queued;     /* Of its cycles, those that operations spent in queues, */
    enum resource queue; /* mostly in this one. */
    int64_t queue_lead;  /* By how much that outweighs the others. */
};

/* When the run concludes, `waits` gets a struct wait_cost for each wait
 * that ran, the costliest first. */
void observe_costs(struct gpu *gpu, GArray *waits);
