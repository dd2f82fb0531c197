#include "sim/run/counters.h"

enum { FIRST_CAPACITY = 4 };

static void grow(struct counter_queue *queue)
{
    uint32_t capacity = MAX(FIRST_CAPACITY, 2 * queue->capacity);
    struct counted *items = g_new(struct counted, capacity);
    for (uint32_t i = 0; i < queue->count; i++)
        items[i] = *counter_item(queue, i);
    g_free(queue->items);
    *queue = (struct counter_queue){items, 0, queue->count, capacity, queue->total};
}

uint64_t counter_add(struct counter_queue *queue, struct counted operation, bool ordered)
{
    if (queue->count == queue->capacity)
        grow(queue);
    if (ordered)
        operation.done = MAX(operation.done, counter_drained(queue));
    uint32_t place = queue->count++;
    for (; place > 0 && counter_item(queue, place - 1)->done > operation.done; place--)
        *counter_item(queue, place) = *counter_item(queue, place - 1);
    *counter_item(queue, place) = operation;
    queue->total += operation.weight;
    return operation.done;
}

unsigned counter_value(const struct counter_queue *queue, uint64_t cycle)
{
    unsigned value = 0;
    for (uint32_t i = 0; i < queue->count; i++)
        value += counter_item(queue, i)->done > cycle ? counter_item(queue, i)->weight : 0;
    return value;
}

uint64_t counter_drained(const struct counter_queue *queue)
{
    return queue->count ? counter_item(queue, queue->count - 1)->done : 0;
}
