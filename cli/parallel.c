#include "cli/parallel.h"

enum { PROGRESS_MICROSECONDS = 100000 };

struct runner {
    const struct parallel_work *work;
    bool *is_done;
    GMutex lock;
    GCond piece_done;
};

/* A piece is passed as its place in `is_done`. */
static void perform(void *piece, void *context)
{
    struct runner *runner = context;
    bool *is_done = piece;
    runner->work->perform(runner->work->context, is_done - runner->is_done);
    g_mutex_lock(&runner->lock);
    *is_done = true;
    g_cond_signal(&runner->piece_done);
    g_mutex_unlock(&runner->lock);
}

static void await(struct runner *runner, unsigned index, struct progress *progress)
{
    g_mutex_lock(&runner->lock);
    while (!runner->is_done[index]) {
        g_cond_wait_until(&runner->piece_done, &runner->lock, g_get_monotonic_time() + PROGRESS_MICROSECONDS);
        runner->work->show_progress(runner->work->context, index, progress);
    }
    g_mutex_unlock(&runner->lock);
    progress_hide(progress);
}

void parallel_run(const struct parallel_work *work)
{
    g_autofree bool *is_done = g_new0(bool, work->count);
    struct runner runner = {work, is_done};
    g_mutex_init(&runner.lock);
    g_cond_init(&runner.piece_done);
    struct progress progress = progress_start();
    int threads = (int)MAX(MIN(work->threads, work->count), 1);
    /* A lone worker needs a thread of its own only so that this one can show progress. */
    GThreadPool *pool =
        threads > 1 || progress.enabled ? g_thread_pool_new(perform, &runner, threads, TRUE, NULL) : NULL;
    for (unsigned i = 0; pool && i < work->count; i++)
        g_thread_pool_push(pool, &is_done[i], NULL);
    for (unsigned i = 0; i < work->count; i++) {
        if (!pool)
            perform(&is_done[i], &runner);
        await(&runner, i, &progress);
        if (!work->deliver(work->context, i))
            break;
    }
    if (pool)
        g_thread_pool_free(pool, TRUE, TRUE);
    g_mutex_clear(&runner.lock);
    g_cond_clear(&runner.piece_done);
}
