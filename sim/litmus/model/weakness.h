/* What makes a step weak: one that a sequentially consistent machine would not take. */
#pragma once

#include "sim/litmus/model/moves.h"

enum weakness_kind {
    WEAK_NONE,
    WEAK_STALE,            /* It reads a stale line at `level`. */
    WEAK_UNDRAINED,        /* A host thread accesses memory while GL2 holds a dirty line. */
    WEAK_FORWARDED,        /* It reads `other`, a store that has not reached GL2. */
    WEAK_HELD,             /* It misses `other`, a store that is done but still in another shader engine. */
    WEAK_LOCAL_ATOMIC,     /* An atomic executes in GL0. */
    WEAK_OVERTAKES,        /* It takes effect before `other`, which its own wave issued earlier. */
    WEAK_EARLY_INVALIDATE, /* The same, for an invalidate and a read. */
    WEAK_EARLY_WRITE_BACK, /* And for a write-back and a write. */
    WEAK_PAST_BARRIER,     /* It takes effect before `other`, which another wave issued before a barrier. */
};

struct weakness {
    enum weakness_kind kind;
    enum cache_level level;
    uint64_t fresh_value; /* What a stale or undrained access missed. */
    unsigned other_thread;
    struct request other;
};

/* Of a move in the model's current state. The first looks only at where its value comes from, and the second
 * only at what it passes, where accesses to a kernel's data count for the threads in `data_threads`. */
struct weakness weakness_of_read(struct model *model, struct move move);
struct weakness weakness_of_order(const struct model *model, struct move move, uint32_t data_threads);
