/* Does numbered pieces of work on several threads, and hands them back in order. */
#pragma once

#include "cli/progress.h"

struct parallel_work {
    unsigned count, threads;
    void (*perform)(void *context, unsigned index); /* On any thread. */
    /* These two are called on the caller's thread: the first now and then while it waits for a piece. */
    void (*show_progress)(void *context, unsigned index, struct progress *progress);
    bool (*deliver)(void *context, unsigned index); /* Returns false to stop. */
    void *context;
};

/* No other thread is left when the last piece is delivered, or once this returns. After a stop, some pieces
 * may have been performed and not delivered. */
void parallel_run(const struct parallel_work *work);
