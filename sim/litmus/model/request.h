/* A memory operation that a thread has issued and that is not yet done. */
#pragma once

#include "isa/waits.h"
#include "sim/memory_system.h"

/* The counters that the abstract machine has: LOADcnt, STOREcnt, DScnt and KMcnt. */
enum { MODEL_COUNTERS = COUNTER_KM + 1, UNCOUNTED = MODEL_COUNTERS };

enum path { PATH_VECTOR, PATH_LDS, PATH_SCALAR, PATH_HOST };

enum request_kind {
    REQUEST_LOAD,
    REQUEST_STORE,
    REQUEST_ATOMIC,
    /* These have no location. They are in the order of enum action. */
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

/* It is hashed as bytes, so it has no padding. */
struct request {
    union {
        uint64_t value;   /* What it stores, or an atomic's operand. */
        uint64_t awaited; /* The locations that a queued write-back, or anything flushing, waits for. */
    };
    uint64_t second; /* An atomic's other operand. */
    uint32_t statement;
    uint8_t path;  /* enum path */
    uint8_t kind;  /* enum request_kind */
    uint8_t phase; /* enum phase */
    uint8_t scope; /* enum scope */
    uint8_t location;
    uint8_t size;    /* In bytes. */
    uint8_t counter; /* UNCOUNTED once it has been acknowledged early. */
    uint8_t age;     /* Younger operations on the counter, as far as any wait of the thread can tell. */
    uint16_t returns;
    uint16_t caches; /* The levels that may answer an access to fine memory, or that an operation acts on. */
};

G_STATIC_ASSERT(sizeof(struct request) == 32);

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

/* Whether it has an entry in a queue between its CU and GL2. */
static inline bool request_is_queued(const struct request *request)
{
    return request_is_access(request) && (request->phase == PHASE_QUEUED || request->phase == PHASE_WRITING);
}

/* The bits of a location that it accesses. */
static inline uint64_t request_bits(const struct request *request)
{
    return request->size == sizeof(uint64_t) ? UINT64_MAX : (UINT64_C(1) << (8 * request->size)) - 1;
}
