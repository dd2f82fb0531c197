#include "sim/run/machine/counters.h"

void counter_grow(struct counter_queue *queue, uint32_t capacity)
{
    struct counted *items = g_new(struct counted, capacity);
    for (uint32_t i = 0; i < queue->count; i++)
        items[i] = *counter_item(queue, i);
    g_free(queue->items);
    *queue = (struct counter_queue){items, 0, queue->count, capacity, queue->total};
}

unsigned counter_value(const struct counter_queue *queue, uint64_t cycle)
{
    unsigned value = 0;
    for (uint32_t i = 0; i < queue->count; i++)
        value += counter_item(queue, i)->done > cycle ? counter_item(queue, i)->weight : 0;
    return value;
}
