#include "sim/run/machine/events.h"

#include <glib.h>

enum { FIRST_CAPACITY = 16 };

static void rise(struct scheduled_event *heap, uint32_t hole, struct scheduled_event item)
{
    for (; hole > 0 && item.cycle < heap[(hole - 1) / 2].cycle; hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = item;
}

void event_queue_push(struct event_queue *queue, uint64_t cycle, struct gpu_event *event)
{
    if (queue->count == queue->capacity) {
        queue->capacity = MAX(FIRST_CAPACITY, queue->capacity * 2);
        queue->heap = g_renew(struct scheduled_event, queue->heap, queue->capacity);
    }
    rise(queue->heap, queue->count++, (struct scheduled_event){cycle, event});
}

/* The hole sinks to the bottom before the last item fills it, which takes no unpredictable branch. */
struct scheduled_event event_queue_pop(struct event_queue *queue)
{
    struct scheduled_event *heap = queue->heap;
    struct scheduled_event first = heap[0];
    uint32_t count = --queue->count, hole = 0;
    for (uint32_t child = 1; child < count; child = 2 * hole + 1) {
        child += heap[child + 1].cycle < heap[child].cycle;
        heap[hole] = heap[child];
        hole = child;
    }
    if (hole < count)
        rise(heap, hole, heap[count]);
    return first;
}

void event_queue_clear(struct event_queue *queue)
{
    g_free(queue->heap);
    *queue = (struct event_queue){0};
}
