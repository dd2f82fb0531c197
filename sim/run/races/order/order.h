/* Happens-before, as one wave has it: which operations of other waves are complete before its next one, and
 * which of those its caches are sure to show. It grows only by waits, barriers, values read and invalidates.
 *
 * Machine code does not say which writes are releases, so any write is one: it publishes what its wave had
 * waited for by then, and whoever reads it acquires that on waiting for the read. */
#pragma once

#include "isa/waits.h"
#include "sim/run/races/order/knowledge.h"

/* Caches that a workgroup shares, so that one wave's invalidate serves the waves that hear of it. */
enum shared_cache { SHARED_GL1, SHARED_SCALAR, SHARED_CACHE_COUNT };

/* The operation `tick`, of the kind `milestone`, has read a release. */
struct expectation {
    struct knowledge *release;
    enum milestone milestone;
    uint32_t tick, statement;
    bool is_grid_barrier;
};

struct async_copy {
    uint32_t tick;
    enum milestone milestone;
};

/* A write to global memory that is yet to be performed. */
struct pending_write {
    struct pending_write *next;
    uint32_t tick;
    const struct access *access;
    struct knowledge *release; /* May be NULL. */
};

/* What waits, accesses and barriers need comes first, in few of the host's cache lines. */
struct wave_order {
    uint32_t wave;
    uint32_t told_in_phase; /* The first, from 1, that includes `known`; UINT32_MAX if none does yet. */
    struct workgroup_order *group;
    struct knowledge *known;
    struct knowledge *phase;       /* That of the last barrier that it passed. `known` includes it. */
    GArray *expected;              /* struct expectation, until the loads are waited for. */
    struct pending_write *pending; /* The latest first. The detector keeps them. */
    /* What was known at each invalidate: the cache cannot hide those writes. */
    GPtrArray *invalidates[SHARED_CACHE_COUNT];
    uint32_t gl1_invalidate_tick;
    struct mark own;
    /* For explanations. The statements may be NO_STATEMENT. */
    bool is_in_window; /* It has signalled a barrier and not yet waited. */
    bool has_signalled;
    bool has_acquired; /* It has read a flag or a lock, and so may be the one to hand it on. */
    uint32_t last_acquire, last_invalidate, last_expected;

    unsigned lone_acquires;
    uint32_t gl1_invalidates_at_gl0; /* How many of GL1 it had made by its latest invalidate of GL0, */
    struct knowledge *known_at_gl0;  /* and what was known then. */
    GArray *async_copies;            /* struct async_copy, until each is known to be complete. */
    /* What its named barrier, and its cluster's, have told it for its next wait. */
    struct knowledge *named_phase[2];
};

struct workgroup_order {
    struct knowledge_keeper *keeper;
    uint32_t first_wave;
    unsigned wave_count;
    /* What the signals publish: for the phase under way, and for the next. */
    struct gathering {
        struct knowledge *phase;
        uint32_t waves; /* A bit for each that has a mark in it. */
    } gathered[2];
    struct knowledge *published;
    GPtrArray *named; /* By number: what the signals of the phase under way have published. May be NULL. */
    uint32_t phases;  /* How many have been. */
    uint32_t grid_barrier_phase; /* The one that completes a barrier of the whole grid, counted from 1. */
    struct wave_order waves[];
};

struct workgroup_order *workgroup_order_new(struct knowledge_keeper *keeper, uint32_t first_wave,
                                            unsigned wave_count);
void workgroup_order_free(struct workgroup_order *group);

/* The counter's operations up to `tick` have been waited for. */
void order_waited(struct wave_order *order, enum counter counter, uint32_t tick);
/* `levels` has a CACHE_BIT for each. */
void order_invalidate(struct wave_order *order, unsigned levels, uint32_t statement);

/* `is_ahead` if the wave has signalled the phase under way already. A wave that ends signals with all done.
 */
void order_signal(struct wave_order *order, bool is_ahead, bool has_ended, uint32_t statement);
void order_open_barrier(struct workgroup_order *group);
void order_pass_barrier(struct wave_order *order, uint32_t statement);

/* Signals a barrier of `group`, which is the wave's workgroup or another of its cluster. */
void order_signal_named(const struct wave_order *order, struct workgroup_order *group, unsigned number,
                        uint32_t statement);
/* `members` has a bit for each wave that has joined it. */
void order_open_named(struct workgroup_order *group, unsigned number, uint32_t members, bool is_of_cluster);
void order_pass_named(struct wave_order *order, bool is_of_cluster, uint32_t statement);

/* The wave has issued something that counts on ASYNCcnt. */
void order_issue_async(struct wave_order *order, struct async_copy copy);
/* What the wave publishes by its latest operation, a write of that kind. The caller holds the reference. */
struct knowledge *order_release(const struct wave_order *order, enum milestone milestone, uint32_t statement);
void order_expect(struct wave_order *order, struct expectation expectation);

static inline bool order_shows(const struct wave_order *order, const struct completion_query *query)
{
    return knowledge_shows(order->group->keeper, order->known, query);
}

/* Whether a cache has been invalidated since the write was known to be complete. */
bool order_gl0_is_fresh(const struct wave_order *order, const struct completion_query *write);
bool order_shared_is_fresh(const struct wave_order *order, enum shared_cache cache,
                           const struct completion_query *write);
/* GL1, and GL0 after it. */
bool order_both_are_fresh(const struct wave_order *order, const struct completion_query *write);
