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

static inline size_t second_is_earlier(const struct scheduled_event *pair)
{
    return pair[1].cycle < pair[0].cycle;
}

/* The hole sinks to the bottom before the last item fills it, which takes no unpredictable branch. It looks
 * at two levels at once, since each look has to wait for the one before. */
struct scheduled_event event_queue_pop(struct event_queue *queue)
{
    struct scheduled_event *heap = queue->heap;
    struct scheduled_event first = heap[0];
    size_t count = --queue->count, hole = 0;
    while (4 * hole + 5 < count) {
        const struct scheduled_event *grandchildren = &heap[4 * hole + 3];

        for (size_t line = 0; line < 5; line++)
            __builtin_prefetch((const char *)heap + (16 * hole + 15) * sizeof *heap + 64 * line);
        size_t turn = second_is_earlier(&heap[2 * hole + 1]);
        size_t turns = second_is_earlier(grandchildren) | (2 + second_is_earlier(grandchildren + 2)) << 2;
        size_t child = 2 * hole + 1 + turn, grandchild = 4 * hole + 3 + (turns >> 2 * turn & 3);
        heap[hole] = heap[child];
        heap[child] = heap[grandchild];
        hole = grandchild;
    }
    for (size_t child = 2 * hole + 1; child < count; child = 2 * hole + 1) {
        child += second_is_earlier(&heap[child]);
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
