#include "base/threads.h"

#include <glib.h>

struct threads threads_start(unsigned count, void *(*work)(void *context), void *context)
{
    struct threads threads = {g_new(pthread_t, count)};
    while (threads.count < count && pthread_create(&threads.started[threads.count], NULL, work, context) == 0)
        threads.count++;
    return threads;
}

void threads_join(struct threads *threads)
{
    for (unsigned i = 0; i < threads->count; i++)
        pthread_join(threads->started[i], NULL);
    g_free(threads->started);
    *threads = (struct threads){0};
}

void threads_run(unsigned count, void *(*work)(void *context), void *context)
{
    struct threads helpers = threads_start(MAX(count, 1) - 1, work, context);
    work(context);
    threads_join(&helpers);
}
