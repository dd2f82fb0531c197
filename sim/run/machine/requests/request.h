/* A memory instruction on its way, and the queue in which it waits to be performed. */
#pragma once

#include "sim/run/machine/code.h"
#include "sim/run/machine/events.h"
#include "sim/run/memory/caches/hierarchy.h"

struct memory_request {
    struct gpu_event event;
    uint32_t place;        /* In its CU's queue. */
    struct gpu_wave *wave; /* NULL once it has been performed. */
    const struct timed_instruction *decoded;
    const struct operation *operation; /* Its own, or one half of a copy. */
    uint32_t statement, tick;
    unsigned spaces_left; /* A bit for each enum space that is still to be performed. */

    /* Of its part in global memory. The pattern may be NULL. */
    bool is_dense;
    const struct lane_pattern *pattern;
    uint64_t base;

    /* NULL for a load that the pattern says all about. Thousands may be on their way, and this is large. */
    struct access *access;
    struct unknown loaded;
    struct trip trip;
    const void *soon_used[3]; /* Guesses at what performing it will touch, for the host to fetch ahead. */
};

/* Where a machine's requests and their accesses come from. Zero it to start, and release `arena`. */
struct request_pool {
    struct arena arena;
    void *spare_requests, *spare_accesses; /* Each starts with a pointer to the next. */
};

static inline void *request_pool_take(struct request_pool *pool, void **spare, size_t size)
{
    void *block = *spare;
    if (!block)
        return arena_alloc(&pool->arena, size);
    memcpy((void *)spare, block, sizeof *spare);
    return block;
}

static inline void request_pool_give(void **spare, void *block)
{
    memcpy(block, (void *)spare, sizeof *spare);
    *spare = block;
}

/* A CU's requests that are yet to be performed, oldest first, with gaps for those that have been. Unlike a
 * list, it touches no other request. A zeroed one is empty; release `ring` with g_free. */
struct request_queue {
    struct memory_request **ring;
    uint32_t first, end, capacity;
};

void request_queue_add(struct request_queue *queue, struct memory_request *request);
void request_queue_remove(struct request_queue *queue, const struct memory_request *request);

static inline struct memory_request **request_queue_at(const struct request_queue *queue, uint32_t place)
{
    return &queue->ring[place & (queue->capacity - 1)];
}
