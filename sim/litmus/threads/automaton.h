/* A thread's instructions and registers, as an automaton that is built as the search reaches it. A node is a
 * statement, the values of the registers and the private memory; its event is what the thread asks of the
 * machine next. So the semantics of sim/exec run once for each node, however many global states share it.
 * Threads that have the same code share an automaton. */
#pragma once

#include "sim/effects.h"
#include "sim/litmus/memory/sharing.h"
#include "sim/litmus/threads/liveness.h"
#include "sim/litmus/threads/request.h"

#define NO_NODE UINT32_MAX

enum event_kind {
    EVENT_COMPUTE,
    EVENT_REQUEST,
    EVENT_WAIT,
    EVENT_SIGNAL,
    EVENT_BARRIER_WAIT,
    EVENT_BARRIER_REQUEST, /* For an instruction whose place among other waves' matters. */
    EVENT_PAUSE,           /* A kernel's wave has computed for long, and lets the others have a turn. */
    EVENT_END,
    /* The thread cannot go on after these. */
    EVENT_TRAP,
    EVENT_STRAY, /* It accesses an address that is no location's, or lies outside its kernel's memory. */
    EVENT_UNDECIDED,
};

/* A scalar load or a copy keeps no order with its wave's other accesses. */
enum private_use {
    PRIVATE_READ,
    PRIVATE_WRITE,
    PRIVATE_UNORDERED_READ,
    PRIVATE_UNORDERED_WRITE,
    PRIVATE_USE_COUNT
};

struct thread_event {
    enum event_kind kind;
    uint32_t statement;
    uint32_t next;   /* The node after it. */
    uint32_t length; /* The instructions that it executes, of which `statement` is the last. */
    uint8_t counted[MODEL_COUNTERS]; /* The operations that it adds to each counter. */
    uint8_t wait[MODEL_COUNTERS];
    bool awaits_entry; /* It waits until the wave's vector operations have reached GL0. */
    unsigned request_count;
    const struct request *requests;
    const char *why; /* The thread cannot go on. */
    /* For the kernel's `sharing`. */
    const struct byte_set *touched[PRIVATE_USE_COUNT];
    const struct byte_set *accessed; /* By all its requests. */
    uint32_t recorded_for;           /* A set of threads. Atomic. */
};

/* Sets of locations and regions that something may touch. Two steps commute unless their uses conflict. */
struct location_use {
    uint64_t reads, writes;
    uint64_t cached; /* Their stale lines in the workgroup's caches. */
    uint64_t queues; /* Their queues in the CU: it joins or inspects them. */
};

enum { FUTURE_ALL, FUTURE_BEFORE_BARRIER, FUTURE_SPANS };

/* What a thread may do from some node on. Each field is a set, so that futures can be joined word by word. */
struct future {
    struct location_use use[FUTURE_SPANS];
    uint64_t invalidates;           /* A bit for each span in which it may. */
    uint64_t reads_from[CACHE_GL2]; /* By enum cache_level: where it may read a line that is stale now. */
};

struct node_note {
    struct thread_event *event; /* NULL until it is known. Atomic. */
    const struct future *future;
    uint32_t statement;
    /* How the node was first reached: from `parent`, and by this reply if it was one. */
    uint32_t parent;
    const struct reply *reply;
};

enum trip { TRIP_UNKNOWN, TRIP_USEFUL, TRIP_FUTILE, TRIP_FUTILE_BUT_INVALIDATES };

/* What becomes of a node when a read returns. */
struct reply {
    uint32_t from;
    uint32_t to; /* Plus one; 0 until it is known. Atomic. */
    uint32_t
        repeats; /* Earlier trips of a loop that read the same, and yet did not leave the thread as it was. */
    uint32_t trip;       /* enum trip. Atomic. */
    const uint64_t *key; /* The node, the transfer, and each piece's value. */
};

struct automaton_edge {
    uint32_t from, to;
    const struct thread_event *event; /* NULL for a reply. */
};

enum { LEFT_BY_NEXT = 1, LEFT_BY_TARGET = 2 };

/* What is known of a statement. */
struct access_site {
    bool is_described;
    bool is_request;                       /* It is a cache operation, whose `request` is complete. */
    uint8_t counted;                       /* A bit for each counter. */
    uint8_t exits;                         /* How a branch has been left. */
    uint8_t roles, spelling;               /* For sim/litmus/model/kernel/roles.h. Atomic. */
    uint16_t signals_before, waits_before; /* Barrier instructions, in the order of the text. */
    struct request request;           /* With no transfer or location. For a flat access, the vector half. */
    const struct thread_event *issue; /* The first time that it made requests. */
    const struct future *future;      /* A guess for new nodes. */
};

/* What all the automata of a test have in common. */
struct surroundings {
    const struct litmus_test *test;
    struct byte_tables bytes;
    struct sharing sharing; /* Only a kernel has one. */
    bool forgets_registers;
    bool observes_memory;         /* What a kernel's waves leave in their private words matters. */
    bool orders_cache_operations; /* With the wave's accesses, on gfx1250. */
    bool orders_signals;          /* Some wave asks whether it is the first at its workgroup's barrier. */
    bool counts_signals;          /* Some wave uses a named barrier, or its cluster's. */
    pthread_mutex_t lock;         /* Held by whoever extends an automaton. */
};

struct jump {
    uint32_t from, to;
};

struct automaton {
    struct surroundings *surroundings;
    const struct program *program;
    bool is_kernel, is_host;
    struct counter_rules rules;
    struct liveness liveness;
    struct access_site *sites; /* By statement, with one more entry for the end. */
    struct intern_table jumps; /* struct jump: those taken to an address in a register */
    bool has_loop, has_trap;
    uint8_t largest_wait[MODEL_COUNTERS];
    uint8_t counter_limits[MODEL_COUNTERS];

    struct intern_table nodes, replies, transfers, vectors;
    GArray *edges; /* struct automaton_edge */
    struct arena events;

    /* The wave on which instructions run. */
    struct decoder decoder;
    struct wave wave;
    struct store_editor private_memory;
    GArray *touched[PRIVATE_USE_COUNT];
    unsigned unwaited; /* The counters on which it may have requests. */
    uint32_t *words;   /* Of the node that it was last loaded from or saved to. */
    uint32_t loaded;   /* That node, or NO_NODE if it has changed since. */
    uint64_t executed; /* Instructions, so far. */
};

static inline struct node_note *node_note(const struct automaton *automaton, uint32_t node)
{
    return intern_note(&automaton->nodes, node);
}
