/* The graph of what one entry can reach: a function's body, or a subroutine that calls are followed into. */
#pragma once

#include "sim/check/inspection.h"

enum node_exit {
    EXIT_ONWARD, /* To its successors, if it has any. */
    EXIT_CALL,   /* Through its callees, and then to its successor. */
    EXIT_RETURN,
};

struct node {
    uint32_t block;
    uint32_t successors, successor_count; /* A run of the routine's `links`. */
    uint32_t callees, callee_count;       /* A run of the routine's `callees`. */
    uint8_t exit;                         /* enum node_exit */
    uint8_t predecessors;                 /* Counted up to 2. */
    bool calls_by_convention;             /* As well as, or instead of, its `callees`. */
    bool jumps_by_convention;             /* A tail call. */
};

enum { NO_LINK = UINT16_MAX };

struct routine {
    uint32_t entry; /* A block. */
    unsigned link;  /* The register pair that holds the return address, or NO_LINK in a kernel. */
    GArray *nodes;  /* struct node, in reverse postorder: the entry is first. */
    GArray *links;  /* uint32_t nodes */
    GPtrArray *callees;
    GHashTable *jumps;      /* The struct pointer_set that each indirect transfer may go to, by its block. */
    uint32_t first_in_loop; /* No node before this one is visited twice. */
    bool is_building;

    /* It only computes and returns, on these registers. */
    bool is_quiet;
    uint64_t touched[REG_COUNT / 64];

    /* The last state that an analysis entered it with, and what came out. */
    const struct analysis *memo_analysis;
    void *memo;
    bool memo_returns;
};

static inline struct node *routine_node(const struct routine *routine, uint32_t index)
{
    return &g_array_index(routine->nodes, struct node, index);
}

/* Visits what the function can reach, in no set order. A statement that two routines share is visited twice.
 */
void routines_for_each_statement(struct inspection *inspection,
                                 void (*visit)(struct inspection *inspection, uint32_t statement));
