/* The queue of what is still to happen, earliest first. */
#pragma once

#include <stdint.h>

enum gpu_event_kind { EVENT_WAVE, EVENT_REQUEST };

/* The first member of whatever is queued. */
struct gpu_event {
    enum gpu_event_kind kind;
};

struct scheduled_event {
    uint64_t cycle;
    struct gpu_event *event;
};

/* A zeroed queue is an empty one. It is a binary heap; GLib's sorted containers allocate for every item. */
struct event_queue {
    struct scheduled_event *heap; /* From 1 on. */
    /* For each item, 1 if its second child is the earlier. With these, the way down does not have to wait for
     * the items on it, which have mostly left the host's caches. */
    uint8_t *turns;
    uint32_t count, capacity;
};

void event_queue_push(struct event_queue *queue, uint64_t cycle, struct gpu_event *event);
/* The queue must not be empty. Events of one cycle come in no promised order, but the same in every run. */
struct scheduled_event event_queue_pop(struct event_queue *queue);
void event_queue_clear(struct event_queue *queue);
