#include "cli/check/batch.h"

#include "base/large_pages.h"
#include "cli/parallel.h"

#include <sys/stat.h>

enum { LARGE_FILE_SIZE = 4 << 20 };

struct task {
    struct runner *runner;
    GArray *verdicts;
    struct problems problems;
};

struct runner {
    const struct check_batch *batch;
    struct check_options options;
    struct task *tasks;
    int kernels_done;
};

static bool judge(struct program *program, void *context)
{
    struct task *task = context;
    unsigned before = task->verdicts->len;
    check_verdicts(program, &task->runner->options, task->runner->batch->policy, task->verdicts,
                   &task->problems);
    g_atomic_int_add(&task->runner->kernels_done, (int)(task->verdicts->len - before));
    program_free(program);
    return true;
}

static void perform(void *context, unsigned index)
{
    struct runner *runner = context;
    struct task *task = &runner->tasks[index];
    *task = (struct task){runner, verdicts_new()};
    input_read_file(&g_array_index(runner->batch->files, struct input_file, index), runner->batch->input,
                    judge, task, &task->problems);
}

static void show_progress(void *context, unsigned index, struct progress *progress)
{
    struct runner *runner = context;
    progress_update(progress, "Checking file %u of %u; %d kernels done", index + 1, runner->batch->files->len,
                    g_atomic_int_get(&runner->kernels_done));
}

static bool deliver(void *context, unsigned index)
{
    struct runner *runner = context;
    struct task *task = &runner->tasks[index];
    runner->batch->deliver(runner->batch->context, task->verdicts, &task->problems);
    g_array_unref(task->verdicts);
    problems_clear(&task->problems);
    return true;
}

void check_batch_run(const struct check_batch *batch)
{
    unsigned count = batch->files->len;
    g_autofree struct task *tasks = g_new(struct task, count);
    struct runner runner = {batch, batch->options, tasks};
    struct stat first;
    if (count && stat(g_array_index(batch->files, struct input_file, 0).path, &first) == 0 &&
        first.st_size >= LARGE_FILE_SIZE)
        large_pages_for_heap();
    /* Threads that no file needs go to the kernels within each. */
    runner.options.threads /= MAX(count, 1);
    parallel_run(
        &(struct parallel_work){count, batch->options.threads, perform, show_progress, deliver, &runner});
}
