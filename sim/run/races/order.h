/* What one wave can rely on: which operations of other waves are complete before its next one, and which of
 * those its caches are sure to show. It grows only by waits, barriers, values read and invalidates.
 *
 * Machine code does not say which writes are releases, so any write may be one: it publishes what its wave
 * had waited for by then, and whoever reads it acquires that on waiting for the read. */
#pragma once

#include "isa/waits.h"
#include "sim/run/races/clock.h"

/* Caches that a workgroup shares, so that one wave's invalidate serves the waves that hear of it. */
enum shared_cache { SHARED_GL1, SHARED_SCALAR, SHARED_CACHE_COUNT };

struct release {
    uint32_t references;
    uint32_t wave, workgroup;
    uint32_t depth;
    bool is_folded; /* `known` includes `mark`. Most releases are never read, so that is put off. */
    bool is_joined; /* It holds more than one wave's `basis` and `mark`. */
    struct mark mark;
    struct clock *known;
    struct clock *basis; /* What `known` grew from. A workgroup's waves mostly hold this very clock. */
    struct clock *fresh[SHARED_CACHE_COUNT]; /* Meaningful to `workgroup` only. */
};

/* The operation `tick`, of the kind `milestone`, has read the release. */
struct expectation {
    struct release *release;
    enum milestone milestone;
    uint32_t tick, statement;
    bool is_dormant; /* Once waited for, it is acquired only when that turns out to matter. */
};

enum channel { THROUGH_BARRIER, THROUGH_LDS, THROUGH_GLOBAL, THROUGH_END };

struct wave_order {
    uint32_t wave, workgroup;
    unsigned depth;
    struct mark own;
    struct clock *known;
    uint64_t acquires; /* How often that may have grown. */

    /* What was known when a cache was last invalidated: it cannot hide those writes. */
    struct clock *fresh[SHARED_CACHE_COUNT];
    struct clock *fresh_gl0;         /* For the workgroup's own writes, which have passed through GL1. */
    struct clock *fresh_gl0_and_gl1; /* For other workgroups' writes. */
    struct clock
        *fresh_gl1_entered; /* By invalidates that have reached the cache, even if no write follows. */
    struct clock *fresh_scalar_to_be; /* By an invalidate that has not been waited for. */
    uint32_t invalidate_tick;

    GArray *expected; /* struct expectation, until the loads are waited for. */
    GArray *dormant;  /* The latest few that have been. */

    /* For explanations. The statements may be NO_STATEMENT. */
    uint32_t last_acquire, last_invalidate, last_expected;
    uint32_t barrier_tick;
    bool is_in_window; /* It has signalled a barrier and not yet waited. */
    bool has_acquired; /* It has read a flag or a lock, and so may be the one to hand it on. */
};

void order_init(struct wave_order *order, uint32_t wave, uint32_t workgroup, unsigned depth);
void order_clear(struct wave_order *order);

/* The counter's operations up to `tick` have been waited for. */
void order_waited(struct wave_order *order, enum counter counter, uint32_t tick);
void order_invalidate(struct wave_order *order, unsigned levels, uint32_t statement);

/* What the wave publishes by its latest operation, or by a barrier signal or its end. */
struct release *order_release(const struct wave_order *order, enum channel channel, uint32_t statement);
void order_acquire(struct wave_order *order, struct release *release, uint32_t statement);
/* Acquires what is dormant, and returns whether anything was. */
bool order_wake(struct wave_order *order);
void order_expect(struct wave_order *order, struct expectation expectation);

struct release *release_ref(struct release *release);
void release_drop(struct release *release, uint32_t count);

static inline void release_unref(struct release *release)
{
    release_drop(release, 1);
}

/* Adds `other` to `*release`, which may be NULL, and leaves its other holders as they were. */
void release_join(struct release **release, struct release *other);
