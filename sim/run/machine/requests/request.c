#include "sim/run/machine/requests/request.h"

enum { FIRST_CAPACITY = 16 };

static void grow(struct request_queue *queue)
{
    struct request_queue old = *queue;
    queue->capacity = MAX(FIRST_CAPACITY, 2 * old.capacity);
    queue->ring = g_new(struct memory_request *, queue->capacity);
    for (uint32_t place = old.first; place != old.end; place++)
        *request_queue_at(queue, place) = *request_queue_at(&old, place);
    g_free((void *)old.ring);
}

void request_queue_add(struct request_queue *queue, struct memory_request *request)
{
    if (queue->end - queue->first == queue->capacity)
        grow(queue);
    request->place = queue->end++;
    *request_queue_at(queue, request->place) = request;
}

void request_queue_remove(struct request_queue *queue, const struct memory_request *request)
{
    *request_queue_at(queue, request->place) = NULL;
    if (request->place == queue->first)
        while (queue->first != queue->end && !*request_queue_at(queue, queue->first))
            queue->first++;
}
