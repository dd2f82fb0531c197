/* The graph of what one entry can reach: a function's body, or a subroutine that calls are followed into. */
#pragma once

#include "sim/check/footprints.h"

enum node_exit {
    EXIT_ONWARD, /* To its successors, if it has any. */
    EXIT_CALL,   /* Through its callees, and then to its successor. */
    EXIT_RETURN,
};

struct node {
    uint32_t block;
    uint32_t successors, successor_count; /* A run of the routine's `links`. */
    uint32_t callees, callee_count;       /* A run of the routine's `callees`, which calls may share. */
    uint8_t exit;                         /* enum node_exit */
    uint8_t predecessors;                 /* Counted up to 2. */
    bool is_computed;                     /* Where it goes is in the routine's `jumps`. */
    bool calls_by_convention;             /* As well as, or instead of, its `callees`. */
    bool nests_too_deeply;                /* A callee is not followed, being recursive or past the limit. */
    bool jumps_by_convention;             /* A tail call. */
};

enum { NO_LINK = UINT16_MAX };

struct routine {
    uint32_t entry; /* A block. */
    unsigned link;  /* The register pair that holds the return address, or NO_LINK in a kernel. */
    GArray *nodes;  /* struct node, in reverse postorder: the entry is first. */
    GArray *links;  /* uint32_t nodes */
    GPtrArray *callees;
    GHashTable *jumps;      /* struct jump_targets, by block. The inspection owns it. */
    uint32_t second_entry;  /* The node where a launch that preloads arguments starts, or 0. */
    uint32_t rank;          /* Dense, and greater than its callees'. */
    uint32_t first_in_loop; /* No node before this one is visited twice. */
    bool is_building;

    /* It only computes and returns, on these registers. */
    bool is_quiet;
    struct footprint footprint;

    /* The last state that an analysis entered it with, and what came out. */
    const struct analysis *memo_analysis;
    void *memo;
    bool memo_returns;
};

static inline struct node *routine_node(const struct routine *routine, uint32_t index)
{
    return &g_array_index(routine->nodes, struct node, index);
}

static inline uint32_t routine_successor(const struct routine *routine, const struct node *node,
                                         uint32_t index)
{
    return g_array_index(routine->links, uint32_t, node->successors + index);
}

/* Where a computed jump or call has been found to go. */
struct jump_targets {
    bool is_followed; /* Until it is, a jump through the link is presumed to return. */
    bool is_guessed;  /* And its blocks are only those that it is likely to call. */
    bool unknown;     /* It may be anywhere else too. */
    bool returns;     /* It may be the routine's return address. */
    bool external;    /* It may be a symbol of another file. */
    GArray *blocks;   /* uint32_t, in order. */
};

struct jump_targets *jump_targets_new(void);
void jump_targets_free(void *ways);
/* False if it was there already. */
bool jump_targets_add(struct jump_targets *ways, uint32_t block);
/* Those of the transfer that ends a block; at first none. */
struct jump_targets *routine_jump(const struct routine *routine, uint32_t block);

/* Of all that the function can reach. */
struct footprint function_footprint(const struct inspection *inspection);

/* Visits what the function can reach, in no set order. A statement that two routines share is visited twice.
 */
void routines_for_each_statement(struct inspection *inspection,
                                 void (*visit)(struct inspection *inspection, uint32_t statement));
