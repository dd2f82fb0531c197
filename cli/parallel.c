/* This uses POSIX threads, since ThreadSanitizer cannot see what GLib's locks and pools order. */
#include "cli/parallel.h"

#include "base/threads.h"

enum { PROGRESS_MICROSECONDS = 100000 };

struct runner {
    const struct parallel_work *work;
    pthread_mutex_t lock;
    pthread_cond_t piece_done;
    bool *is_done;
    unsigned next; /* The first piece that nobody has taken. */
};

static void *perform_pieces(void *context)
{
    struct runner *runner = context;
    pthread_mutex_lock(&runner->lock);
    while (runner->next < runner->work->count) {
        unsigned index = runner->next++;
        pthread_mutex_unlock(&runner->lock);
        runner->work->perform(runner->work->context, index);
        pthread_mutex_lock(&runner->lock);
        runner->is_done[index] = true;
        pthread_cond_signal(&runner->piece_done);
    }
    pthread_mutex_unlock(&runner->lock);
    return NULL;
}

static void await(struct runner *runner, unsigned index, struct progress *progress)
{
    pthread_mutex_lock(&runner->lock);
    while (!runner->is_done[index]) {
        gint64 until = g_get_real_time() + PROGRESS_MICROSECONDS;
        pthread_cond_timedwait(&runner->piece_done, &runner->lock,
                               &(struct timespec){until / G_USEC_PER_SEC, until % G_USEC_PER_SEC * 1000});
        runner->work->show_progress(runner->work->context, index, progress);
    }
    pthread_mutex_unlock(&runner->lock);
    progress_hide(progress);
}

/* Lets each worker finish the piece that it has. */
static void dismiss(struct runner *runner, struct threads *workers)
{
    pthread_mutex_lock(&runner->lock);
    runner->next = runner->work->count;
    pthread_mutex_unlock(&runner->lock);
    threads_join(workers);
}

void parallel_run(const struct parallel_work *work)
{
    g_autofree bool *is_done = g_new0(bool, work->count);
    struct runner runner = {work, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, is_done};
    struct progress progress = progress_start();
    unsigned wanted = MAX(MIN(work->threads, work->count), 1);
    /* A lone worker needs a thread of its own only so that this one can show progress. */
    if (wanted == 1 && !progress.enabled)
        wanted = 0;
    struct threads workers = threads_start(wanted, perform_pieces, &runner);
    for (unsigned i = 0; i < work->count; i++) {
        if (workers.count)
            await(&runner, i, &progress);
        else
            work->perform(work->context, i);
        if (i + 1 == work->count)
            dismiss(&runner, &workers);
        if (!work->deliver(work->context, i))
            break;
    }
    dismiss(&runner, &workers);
}
