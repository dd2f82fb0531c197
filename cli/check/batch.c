#include "cli/check/batch.h"

#include "cli/progress.h"

enum { PROGRESS_MICROSECONDS = 100000 };

struct task {
    struct runner *runner;
    const struct input_file *file;
    GArray *verdicts;
    struct problems problems;
    bool is_done;
};

struct runner {
    const struct batch *batch;
    struct check_options options;
    GMutex lock;
    GCond task_done;
    int kernels_done;
};

static bool judge(struct program *program, void *context)
{
    struct task *task = context;
    unsigned before = task->verdicts->len;
    policy_judge(task->runner->batch->policy, program, &task->runner->options, task->verdicts,
                 &task->problems);
    g_atomic_int_add(&task->runner->kernels_done, (int)(task->verdicts->len - before));
    program_free(program);
    return true;
}

static void perform(void *data, void *context)
{
    struct task *task = data;
    struct runner *runner = context;
    input_read_file(task->file, runner->batch->input, judge, task, &task->problems);
    g_mutex_lock(&runner->lock);
    task->is_done = true;
    g_cond_signal(&runner->task_done);
    g_mutex_unlock(&runner->lock);
}

static void await(struct runner *runner, const struct task *task, unsigned index, struct progress *progress)
{
    g_mutex_lock(&runner->lock);
    while (!task->is_done) {
        g_cond_wait_until(&runner->task_done, &runner->lock, g_get_monotonic_time() + PROGRESS_MICROSECONDS);
        progress_update(progress, "Checking file %u of %u; %d kernels done", index + 1,
                        runner->batch->files->len, g_atomic_int_get(&runner->kernels_done));
    }
    g_mutex_unlock(&runner->lock);
    progress_hide(progress);
}

void batch_run(const struct batch *batch)
{
    unsigned count = batch->files->len, workers = MAX(MIN(batch->options.threads, count), 1);
    struct runner runner = {batch, batch->options};
    runner.options.threads = batch->options.threads / workers;
    struct progress progress = progress_start();
    /* A lone worker needs a thread of its own only so that this one can show progress. */
    GThreadPool *pool = workers > 1 || progress.enabled
                            ? g_thread_pool_new(perform, &runner, (int)workers, TRUE, NULL)
                            : NULL;
    g_autofree struct task *tasks = g_new0(struct task, count);
    for (unsigned i = 0; i < count; i++) {
        tasks[i] = (struct task){&runner, &g_array_index(batch->files, struct input_file, i), verdicts_new()};
        if (pool)
            g_thread_pool_push(pool, &tasks[i], NULL);
    }
    for (unsigned i = 0; i < count; i++) {
        if (!pool)
            perform(&tasks[i], &runner);
        await(&runner, &tasks[i], i, &progress);
        batch->deliver(batch->context, tasks[i].verdicts, &tasks[i].problems);
        g_array_unref(tasks[i].verdicts);
        problems_clear(&tasks[i].problems);
    }
    if (pool)
        g_thread_pool_free(pool, FALSE, TRUE);
}
