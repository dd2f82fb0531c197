#include "cli/litmus/batch.h"

#include "base/large_pages.h"
#include "cli/parallel.h"

struct litmus_job {
    struct litmus_report report;
    uint32_t states, runs; /* So far. */
    bool has_report;
};

struct batch {
    const GArray *files;
    const struct litmus_request *request;
    struct litmus_job *jobs;
    report_visitor visit;
    void *context;
};

static const char *path_of(const struct batch *batch, unsigned index)
{
    return g_array_index(batch->files, struct batch_item, index).path;
}

static void perform(void *context, unsigned index)
{
    struct batch *batch = context;
    struct litmus_job *job = &batch->jobs[index];
    struct litmus_request request = *batch->request;
    request.options.progress = &job->states;
    request.sampling.progress = &job->runs;
    const struct batch_item *item = &g_array_index(batch->files, struct batch_item, index);
    if (item->launch)
        litmus_report_kernel(item->launch, item->policy, item->shown, &request, &job->report);
    else
        litmus_report(item->path, item->text, &request, &job->report);
    job->has_report = true;
}

static void show_progress(void *context, unsigned index, struct progress *progress)
{
    struct batch *batch = context;
    struct litmus_job *job = &batch->jobs[index];
    uint32_t runs = g_atomic_int_get(&job->runs);
    progress_update(progress, "[%u/%u] %u %s: %s", index + 1, batch->files->len,
                    runs ? runs : g_atomic_int_get(&job->states), runs ? "runs" : "states",
                    path_of(batch, index));
}

static bool deliver(void *context, unsigned index)
{
    struct batch *batch = context;
    struct litmus_job *job = &batch->jobs[index];
    bool goes_on = batch->visit(path_of(batch, index), &job->report, batch->context);
    litmus_report_clear(&job->report);
    job->has_report = false;
    return goes_on;
}

void batch_run(const GArray *files, unsigned jobs, const struct litmus_request *request, report_visitor visit,
               void *context)
{
    heap_expect(HEAP_FOR_SMALL_INPUTS);
    g_autofree struct litmus_job *all = g_new0(struct litmus_job, files->len);
    /* Threads that no file has to itself help with the searches. */
    struct litmus_request each = *request;
    each.options.jobs = MAX(jobs / MAX(files->len, 1), 1);
    struct batch batch = {files, &each, all, visit, context};
    parallel_run(&(struct parallel_work){files->len, jobs, perform, show_progress, deliver, &batch});
    for (unsigned i = 0; i < files->len; i++)
        if (all[i].has_report)
            litmus_report_clear(&all[i].report);
}
