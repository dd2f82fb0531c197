/* An operation that a thread has issued and that is not yet done. */
#pragma once

#include "isa/waits.h"
#include "sim/exec/copy.h"
#include "sim/exec/execute.h"
#include "sim/litmus/memory/bytes.h"
#include "sim/memory_system.h"

/* The counters that the abstract machine has: LOADcnt, STOREcnt, DScnt and KMcnt, and then these. Async loads
 * and stores keep no order with each other, so each has a count of its own. */
enum { MODEL_ASYNC_LOAD = COUNTER_KM + 1, MODEL_ASYNC_STORE, MODEL_TENSOR, MODEL_COUNTERS };
enum { UNCOUNTED = MODEL_COUNTERS };

static inline enum counter hardware_counter(unsigned counter)
{
    return counter <= COUNTER_KM ? counter : counter == MODEL_TENSOR ? COUNTER_TENSOR : COUNTER_ASYNC;
}

static inline bool counter_keeps_order(unsigned counter)
{
    return counter != COUNTER_KM && counter != UNCOUNTED;
}

enum path { PATH_VECTOR, PATH_LDS, PATH_SCALAR, PATH_HOST, PATH_BARRIER };

enum request_kind {
    REQUEST_LOAD,
    REQUEST_STORE,
    REQUEST_ATOMIC,
    /* The rest have no location. */
    REQUEST_BARRIER, /* Its one piece has the barrier's number, and any count of members. */
    /* These are in the order of enum action. */
    REQUEST_INVALIDATE,
    REQUEST_WRITE_BACK,
    REQUEST_WRITE_BACK_INVALIDATE,
};

enum phase {
    PHASE_ISSUED,
    PHASE_QUEUED,   /* For a write-back: it waits for the writes that it found in its CU's queues. */
    PHASE_WRITING,  /* An atomic that executed in GL0, whose result is now queued as a store. */
    PHASE_FLUSHING, /* It waits for dirty GL2 lines to reach memory. */
};

/* One lane's atomic, or what one lane loads or stores in one word of memory. It has no padding. */
struct piece {
    uint64_t place;
    uint64_t value, second; /* What it stores, or an atomic's operands. */
    uint32_t flushes;
    uint8_t size, lane;
    uint8_t offset; /* Among the bytes of the lane's data. */
    uint8_t home;   /* Its location or region. */
};

/* The part of an access that goes to one location, or to data words. Equal ones are one object. */
struct transfer {
    const struct operation *operation;
    const struct byte_set *bytes; /* NULL in a litmus file. */
    /* Of a copy's read: the write that follows, whose pieces are to get the values of these. */
    const struct request *then;
    uint64_t homes; /* The bit of its location, or those of its regions. */
    uint64_t lanes; /* The whole access's. */
    uint32_t statement;
    uint16_t piece_count;
    uint8_t lane_bytes; /* Of data in each lane. */
    bool is_whole;      /* The access has no other part. */
    struct piece pieces[];
};

/* An access has a request for each of its parts. It is hashed as bytes, so it has no padding. */
struct request {
    union {
        uint64_t value;   /* In PHASE_WRITING, what the atomic made of its location. */
        uint64_t awaited; /* The locations that a queued write-back, or anything flushing, waits for. */
    };
    const struct transfer *transfer; /* NULL for a cache operation. */
    uint32_t statement;
    uint8_t path;  /* enum path */
    uint8_t kind;  /* enum request_kind */
    uint8_t phase; /* enum phase */
    uint8_t scope; /* enum scope */
    uint8_t location;
    uint8_t counter; /* UNCOUNTED for a barrier, and once a store has been acknowledged early. */
    uint8_t age;     /* Younger operations on the counter, as far as any wait of the thread can tell. */
    uint8_t caches;  /* The levels that may answer an access to fine memory, or that an operation acts on. */
    bool returns;
    /* It is to data words, and took effect as it issued. It stands for the time until it is surely done. */
    bool is_data;
    union {
        bool is_passable; /* An invalidate that later accesses may overtake. */
        uint8_t rank;     /* Of a queued access, among its thread's in that queue. */
    };
    uint8_t part; /* Its number among the access's requests. */
};

G_STATIC_ASSERT(sizeof(struct request) == 32 && sizeof(struct piece) == 32);

/* The most that an access can have: no word is aligned, in any lane. */
enum { MAX_PIECES = MAX_LANES * MAX_ACCESS_WORDS * 2 };
enum { MAX_REQUESTS = 250 }; /* Of one thread at a time. */

static inline bool request_is_access(const struct request *request)
{
    return request->kind <= REQUEST_ATOMIC;
}

static inline bool request_uses(const struct request *request, enum cache_level level)
{
    return request->caches & CACHE_BIT(level);
}

static inline bool request_reads(const struct request *request)
{
    return request->kind == REQUEST_LOAD || request->kind == REQUEST_ATOMIC;
}

static inline bool request_writes(const struct request *request)
{
    return request->kind == REQUEST_STORE || request->kind == REQUEST_ATOMIC;
}

static inline bool request_invalidates(const struct request *request)
{
    return request->kind == REQUEST_INVALIDATE || request->kind == REQUEST_WRITE_BACK_INVALIDATE;
}

static inline bool request_writes_back(const struct request *request)
{
    return request->kind >= REQUEST_WRITE_BACK;
}

/* Or is an arrival that follows copies. */
static inline bool request_is_copy(const struct request *request)
{
    return request->counter > COUNTER_KM && request->counter != UNCOUNTED;
}

/* Whether it is done as far as its wave can tell, though it has not reached GL2. */
static inline bool request_is_acknowledged(const struct request *request)
{
    return request->counter == UNCOUNTED && request->phase != PHASE_ISSUED;
}

/* Whether it has an entry in a queue between its CU and GL2. */
static inline bool request_is_queued(const struct request *request)
{
    return request_is_access(request) && !request->is_data &&
           (request->phase == PHASE_QUEUED || request->phase == PHASE_WRITING);
}

static inline uint64_t request_homes(const struct request *request)
{
    return request->transfer ? request->transfer->homes : 0;
}

/* Performs the piece on the bytes at its place, and returns what they held. */
static inline uint64_t piece_perform(const struct operation *operation, const struct piece *piece,
                                     uint8_t *bytes)
{
    uint64_t old = 0, written = piece->value;
    memcpy(&old, bytes, piece->size);
    if (operation->access.kind == ACCESS_ATOMIC)
        written = operation->accesses_memory
                      ? atomic_apply(operation, old,
                                     (struct atomic_operands){piece->value, piece->second, piece->flushes})
                      : cell_counted_down(old, piece->value);
    if (operation->access.kind != ACCESS_LOAD)
        memcpy(bytes, &written, piece->size);
    return old;
}
