#include "cli/litmus/batch.h"

#include "cli/progress.h"
#include "isa/input.h"

enum { PROGRESS_MICROSECONDS = 100000 };

struct job {
    const char *path;
    struct litmus_report report;
    uint32_t states, runs; /* So far. */
    bool is_done;
};

struct batch {
    const struct litmus_request *request;
    GMutex mutex;
    GCond finished;
};

static void do_job(void *data, void *context)
{
    struct job *job = data;
    struct batch *batch = context;
    struct litmus_request request = *batch->request;
    request.options.progress = &job->states;
    request.sampling.progress = &job->runs;
    litmus_report(job->path, &request, &job->report);
    g_mutex_lock(&batch->mutex);
    job->is_done = true;
    g_cond_signal(&batch->finished);
    g_mutex_unlock(&batch->mutex);
}

static void await_job(struct batch *batch, struct job *job, unsigned index, unsigned count,
                      struct progress *progress)
{
    g_mutex_lock(&batch->mutex);
    while (!job->is_done) {
        g_cond_wait_until(&batch->finished, &batch->mutex, g_get_monotonic_time() + PROGRESS_MICROSECONDS);
        uint32_t runs = g_atomic_int_get(&job->runs);
        progress_update(progress, "[%u/%u] %u %s: %s", index + 1, count,
                        runs ? runs : g_atomic_int_get(&job->states), runs ? "runs" : "states", job->path);
    }
    g_mutex_unlock(&batch->mutex);
    progress_hide(progress);
}

void batch_run(const GArray *files, unsigned jobs, const struct litmus_request *request, report_visitor visit,
               void *context)
{
    struct batch batch = {request};
    g_mutex_init(&batch.mutex);
    g_cond_init(&batch.finished);
    struct progress progress = progress_start();
    jobs = MIN(jobs, files->len);
    /* With one job and nobody watching, a second thread would only cost time. */
    GThreadPool *pool = jobs > 1 || progress.enabled
                            ? g_thread_pool_new(do_job, &batch, (int)MAX(jobs, 1), TRUE, NULL)
                            : NULL;
    g_autofree struct job *all = g_new0(struct job, files->len);
    for (unsigned i = 0; i < files->len; i++) {
        all[i].path = g_array_index(files, struct input_file, i).path;
        if (pool)
            g_thread_pool_push(pool, &all[i], NULL);
    }
    unsigned visited = 0;
    for (bool goes_on = true; goes_on && visited < files->len; visited++) {
        if (!pool)
            do_job(&all[visited], &batch);
        await_job(&batch, &all[visited], visited, files->len, &progress);
        goes_on = visit(all[visited].path, &all[visited].report, context);
        litmus_report_clear(&all[visited].report);
    }
    if (pool)
        g_thread_pool_free(pool, TRUE, TRUE);
    for (; visited < files->len; visited++)
        if (all[visited].is_done)
            litmus_report_clear(&all[visited].report);
    g_mutex_clear(&batch.mutex);
    g_cond_clear(&batch.finished);
}
