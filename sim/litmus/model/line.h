/* All that the abstract machine knows about one location. */
#pragma once

#include "sim/litmus/memory/intern.h"
#include "sim/litmus/test.h"

/* A workgroup's caches that may hold stale lines, in the order of a line's `stale`. Each CU has a GL0. */
enum { SLOT_SCALAR, SLOT_GL1, SLOT_GL0, MAX_SLOTS = LITMUS_MAX_THREADS * (SLOT_GL0 + MAX_CUS_PER_WGP) };

enum { MAX_LINE_VALUES = 64, MAX_QUEUED = 255 };

enum entry_kind {
    ENTRY_CACHED_LOAD, /* At CU scope. */
    ENTRY_WIDE_LOAD,
    ENTRY_STORE,
    ENTRY_ATOMIC,
    ENTRY_MARKER, /* A write-back waits for the writes ahead of this. It is gone when they are. */
};

/* A thread's entries, markers apart, are its queued requests for the location, in order of `rank`. */
struct queue_entry {
    uint8_t thread : 5;
    uint8_t kind : 3; /* enum entry_kind */
};

G_STATIC_ASSERT(LITMUS_MAX_THREADS <= 1 << 5);

struct line_head {
    uint64_t gl2, memory; /* `memory` is not used for a coherent location. */
    uint16_t value_count, queue_length;
    uint16_t is_dirty, has_unseen;
};

struct line_state {
    struct line_head head;
    /* The earlier values of GL2, oldest first. For a location in LDS, each workgroup's copy. */
    uint64_t values[MAX_LINE_VALUES];
    /* By cache: how many of the youngest `values` it might still return. */
    uint8_t stale[MAX_SLOTS];
    /* Likewise, of the stores in its shader engine's queue: see engine.h. */
    uint8_t unseen[MAX_SLOTS];
    /* The requests on their way to GL2: those of each litmus_queue together, oldest first. */
    struct queue_entry queue[MAX_QUEUED];
};

static inline unsigned workgroup_slots(const struct litmus_test *test)
{
    return SLOT_GL0 + test->cus_per_workgroup;
}

static inline unsigned cache_slot(const struct litmus_test *test, unsigned thread, enum cache_level level)
{
    const struct litmus_thread *placed = &test->threads[thread];
    unsigned slot = level == CACHE_GL0   ? SLOT_GL0 + placed->cu - placed->workgroup * test->cus_per_workgroup
                    : level == CACHE_GL1 ? SLOT_GL1
                                         : SLOT_SCALAR;
    return (level == CACHE_GL1 ? placed->engine : placed->workgroup) * workgroup_slots(test) + slot;
}

/* Nothing caches LDS, so a location there uses one count of each workgroup to say that it is written. */
static inline unsigned lds_written_slot(const struct litmus_test *test, unsigned thread)
{
    return cache_slot(test, thread, CACHE_SCALAR);
}

/* The value of `age` overwrites ago; 0 is GL2's own. */
static inline uint64_t line_value(const struct line_state *line, unsigned age)
{
    return age ? line->values[line->head.value_count - age] : line->head.gl2;
}

static inline bool entry_writes(struct queue_entry entry)
{
    return entry.kind == ENTRY_STORE || entry.kind == ENTRY_ATOMIC;
}

/* The entries of one queue. */
struct queue_range {
    unsigned first, end;
};

struct queue_range line_queue(const struct line_state *line, const struct litmus_test *test, unsigned thread);
void line_insert(struct line_state *line, unsigned position, struct queue_entry entry);
void line_remove(struct line_state *line, unsigned position);

/* Gives GL2 a new value. Every cache may go on returning the old one. */
void line_overwrite(struct line_state *line, unsigned slot_count, uint64_t value);
/* A store has left the value as it was. That shows in no result, but a read that misses it is still stale. */
void line_rewrite(struct line_state *line, unsigned slot_count);
/* Drops the values that no cache can return, and `has_unseen` if none is. */
void line_trim(struct line_state *line, unsigned slot_count);

uint32_t line_store(const struct line_state *line, unsigned slot_count, struct intern_table *table);
/* `line` is zeroed, or has held another. */
void line_fetch(struct line_state *line, unsigned slot_count, const struct intern_table *table,
                uint32_t number);
