#include "sim/run/machine/events.h"

#include <glib.h>

enum { FIRST_CAPACITY = 16 };

static inline void put(struct scheduled_event *heap, uint8_t *turns, size_t place,
                       struct scheduled_event item)
{
    heap[place] = item;
    turns[place / 2] = heap[place | 1].cycle < heap[place & ~(size_t)1].cycle;
}

static inline void rise(struct scheduled_event *heap, uint8_t *turns, size_t hole,
                        struct scheduled_event item)
{
    for (; hole > 1 && item.cycle < heap[hole / 2].cycle; hole /= 2)
        put(heap, turns, hole, heap[hole / 2]);
    put(heap, turns, hole, item);
}

G_GNUC_NO_INLINE static void grow(struct event_queue *queue)
{
    size_t before = queue->capacity;
    queue->capacity = MAX(FIRST_CAPACITY, before * 2);
    queue->heap = g_renew(struct scheduled_event, queue->heap, queue->capacity);
    queue->turns = g_renew(uint8_t, queue->turns, queue->capacity / 2);
    memset(queue->heap + before, 0, (queue->capacity - before) * sizeof *queue->heap);
}

void event_queue_push(struct event_queue *queue, uint64_t cycle, struct gpu_event *event)
{
    if (++queue->count >= queue->capacity)
        grow(queue);
    rise(queue->heap, queue->turns, queue->count, (struct scheduled_event){cycle, event});
}

/* The hole sinks to the bottom before the last item fills it, which takes no unpredictable branch. */
struct scheduled_event event_queue_pop(struct event_queue *queue)
{
    struct scheduled_event *heap = queue->heap, first = heap[1];
    uint8_t *turns = queue->turns;
    size_t last = queue->count--, hole = 1;
    while (2 * hole < last) {
        size_t child = 2 * hole + turns[hole];
        put(heap, turns, hole, heap[child]);
        hole = child;
    }
    if (hole < last)
        rise(heap, turns, hole, heap[last]);
    return first;
}

void event_queue_clear(struct event_queue *queue)
{
    g_free(queue->heap);
    g_free(queue->turns);
    *queue = (struct event_queue){0};
}
