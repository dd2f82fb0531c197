/* A few threads that are started together and waited for together. They are POSIX threads, whose order
 * ThreadSanitizer can see. */
#pragma once

#include <pthread.h>

struct threads {
    pthread_t *started;
    unsigned count; /* Fewer than were asked for if the system had no more, so the work must not need them. */
};

struct threads threads_start(unsigned count, void *(*work)(void *context), void *context);

/* Leaves none. */
void threads_join(struct threads *threads);

/* Calls `work` on this thread and on up to `count` - 1 others. */
void threads_run(unsigned count, void *(*work)(void *context), void *context);
