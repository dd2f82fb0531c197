/* One pass over the states that a model can reach, with its plan and its layout as they are. */
#pragma once

#include "sim/litmus/search/graph.h"
#include "sim/litmus/search/hang.h"

/* Set the first three fields and zero the rest. */
struct pass {
    struct model *model;
    bool keeps_graph;
    unsigned jobs;

    struct intern_table states, endings;
    struct intern_table finals; /* Each holds a uint64_t for every observable. They have passed the filter. */
    GArray *pending;            /* uint32_t states to expand. Those before `oldest` have been taken. */
    uint32_t oldest, takings;
    uint32_t first_unchecked; /* No cycle before it lacks a full expansion. */
    GPtrArray *workers;
    int workers_taken;
    size_t graph_bytes;

    /* While threads are at work, these and `pending` are under the lock. */
    pthread_mutex_t lock; /* Not GLib's, which ThreadSanitizer cannot see. */
    pthread_cond_t has_changed;
    unsigned busy;
    uint64_t effort, effort_wanted; /* The size of the agenda, summed over all states and moves. */
    bool is_stopped;                /* By what it found. */
    bool can_finish, is_undecided;
    struct obstacle obstacle; /* The first of the gravest kind. */
    struct obstacle bound;    /* The first read that the bound on trips left out. */
    struct hang hang;         /* The first state in which nothing can move. */
    struct trail obstacle_trail, hang_trail;
};

void pass_start(struct pass *pass);
/* Works until its effort is about this much. Returns false if the pass is over. */
bool pass_advance(struct pass *pass, uint64_t effort);
size_t pass_bytes(const struct pass *pass);
void pass_clear(struct pass *pass);
