/* A wave's wait counters: its operations that no wait has covered yet, and when each leaves its counter. */
#pragma once

#include "isa/waits.h"

/* The others are the fields of s_wait_alu. */
enum { TIMED_COUNTERS = COUNTER_TENSOR + 1, TIMED_COUNTER_MASK = (1 << TIMED_COUNTERS) - 1 };

struct counted {
    uint64_t done;
    uint32_t tick;
    /* These three are of an earlier operation, if this one had to wait for that to leave the counter. */
    uint32_t statement;
    uint32_t queued; /* Cycles in the queue */
    uint8_t queue;   /* for this enum resource. */
    uint8_t weight;  /* At least 1. */
};

/* A ring, in order of `done`. A zeroed one is empty; release `items` with g_free. */
struct counter_queue {
    struct counted *items;
    uint32_t first, count, capacity;
    uint32_t total; /* Of the weights. */
};

static inline struct counted *counter_item(const struct counter_queue *queue, uint32_t index)
{
    return &queue->items[(queue->first + index) & (queue->capacity - 1)];
}

/* The operation whose end brings the counter down to `threshold`; NULL if a wait already has. */
static inline const struct counted *counter_gate(const struct counter_queue *queue, unsigned threshold)
{
    if (queue->total <= threshold)
        return NULL;
    if (queue->total == queue->count)
        return counter_item(queue, queue->total - threshold - 1);
    const struct counted *gate = NULL;
    for (uint32_t i = 0, total = queue->total; total > threshold; total -= gate->weight)
        gate = counter_item(queue, i++);
    return gate;
}

/* Forgets everything up to that operation. */
static inline void counter_retire(struct counter_queue *queue, unsigned threshold)
{
    for (; queue->total > threshold; queue->first++, queue->count--)
        queue->total -= counter_item(queue, 0)->weight;
}

unsigned counter_value(const struct counter_queue *queue, uint64_t cycle);
/* To a power of two. */
void counter_grow(struct counter_queue *queue, uint32_t capacity);

/* When the last operation is done; 0 if there is none. */
static inline uint64_t counter_drained(const struct counter_queue *queue)
{
    return queue->count ? counter_item(queue, queue->count - 1)->done : 0;
}

/* Returns when the operation leaves the counter: if it is `ordered`, after all that are there. */
static inline uint64_t counter_add(struct counter_queue *queue, struct counted operation, bool ordered)
{
    if (queue->count == queue->capacity)
        counter_grow(queue, MAX(4, 2 * queue->capacity));
    if (ordered && counter_drained(queue) > operation.done) {
        struct counted own = operation;
        operation = *counter_item(queue, queue->count - 1);
        operation.tick = own.tick;
        operation.weight = own.weight;
    }
    uint32_t place = queue->count++;
    for (; !ordered && place > 0 && counter_item(queue, place - 1)->done > operation.done; place--)
        *counter_item(queue, place) = *counter_item(queue, place - 1);
    *counter_item(queue, place) = operation;
    queue->total += operation.weight;
    return operation.done;
}
