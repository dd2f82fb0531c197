/* One thread's instructions and registers, as an automaton that is built as the search reaches it. A node is
 * a statement and the values of the registers; its event is what the thread asks of the machine next. So the
 * semantics of sim/exec run once for each node, however many global states share it. */
#pragma once

#include "sim/effects.h"
#include "sim/litmus/model/request.h"
#include "sim/litmus/test.h"

enum event_kind {
    EVENT_COMPUTE,
    EVENT_REQUEST,
    EVENT_WAIT,
    EVENT_SIGNAL,
    EVENT_BARRIER_WAIT,
    EVENT_END,
    /* The thread cannot go on after these. */
    EVENT_STRAY, /* It accesses an address that is no location's. */
    EVENT_UNDECIDED,
};

struct thread_event {
    enum event_kind kind;
    uint32_t statement;
    uint32_t next;    /* The node after it. */
    unsigned counted; /* A bit for each counter that it counts on. */
    union {
        struct request request;
        uint8_t wait[MODEL_COUNTERS];
        const char *why; /* It lives as long as the control. */
    };
};

/* The way in which a statement uses memory, and where it has been seen to. */
struct access_site {
    struct request request; /* With no operands or location. For a flat access, the vector half. */
    bool is_request;
    uint64_t locations;
};

enum { LEFT_BY_NEXT = 1, LEFT_BY_TARGET = 2 };

struct control {
    const struct litmus_test *test;
    const struct litmus_thread *thread;
    struct counter_rules rules;

    /* By statement, with one more entry for the end. */
    struct effects *effects;
    struct access_site *sites;
    uint32_t *earliest; /* No statement before this one can be reached from it. */
    uint8_t *exits;     /* How a branch has been left. */

    bool has_loop;
    bool found_site; /* Set whenever a site gains a location. */
    uint8_t largest_wait[MODEL_COUNTERS];
    uint8_t counter_limits[MODEL_COUNTERS];
    uint32_t start;
    struct evaluator *evaluator;
};
