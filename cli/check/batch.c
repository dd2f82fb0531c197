#include "cli/check/batch.h"

#include "base/large_pages.h"
#include "cli/parallel.h"

#include <sys/stat.h>

enum { LARGE_FILE_SIZE = 4 << 20 };

struct file_task {
    struct batch_run *run;
    GArray *verdicts;
    struct problems problems;
};

struct batch_run {
    const struct check_batch *batch;
    struct check_options options;
    struct file_task *tasks;
    int kernels_done;
};

static bool judge(struct program *program, void *context)
{
    struct file_task *task = context;
    unsigned before = task->verdicts->len;
    check_verdicts(program, &task->run->options, task->run->batch->policy, task->verdicts, &task->problems);
    g_atomic_int_add(&task->run->kernels_done, (int)(task->verdicts->len - before));
    program_free(program);
    return true;
}

static void perform(void *context, unsigned index)
{
    struct batch_run *run = context;
    struct file_task *task = &run->tasks[index];
    *task = (struct file_task){run, verdicts_new()};
    input_read_file(&g_array_index(run->batch->files, struct input_file, index), run->batch->input, judge,
                    task, &task->problems);
}

static void show_progress(void *context, unsigned index, struct progress *progress)
{
    struct batch_run *run = context;
    progress_update(progress, "Checking file %u of %u; %d kernels done", index + 1, run->batch->files->len,
                    g_atomic_int_get(&run->kernels_done));
}

static bool deliver(void *context, unsigned index)
{
    struct batch_run *run = context;
    struct file_task *task = &run->tasks[index];
    for (unsigned i = 0; i < task->verdicts->len; i++)
        reporter_add(run->batch->reporter, &g_array_index(task->verdicts, struct verdict, i));
    reporter_add_problems(run->batch->reporter, &task->problems);
    g_array_unref(task->verdicts);
    return true;
}

static bool has_large_file(const GArray *files)
{
    struct stat status;
    for (unsigned i = 0; i < files->len; i++)
        if (stat(g_array_index(files, struct input_file, i).path, &status) == 0 &&
            status.st_size >= LARGE_FILE_SIZE)
            return true;
    return false;
}

void check_batch_run(const struct check_batch *batch)
{
    unsigned count = batch->files->len;
    g_autofree struct file_task *tasks = g_new(struct file_task, count);
    struct batch_run run = {batch, batch->options, tasks};
    if (has_large_file(batch->files))
        large_pages_for_heap();
    /* Threads that no file needs go to the kernels within each. */
    run.options.threads /= MAX(count, 1);
    parallel_run(
        &(struct parallel_work){count, batch->options.threads, perform, show_progress, deliver, &run});
}
