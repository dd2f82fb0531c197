#include "cli/check/batch.h"

#include "base/large_pages.h"
#include "cli/parallel.h"

#include <pthread.h>
#include <sys/stat.h>

/* A compressed library of that size has a million instructions. */
enum { LARGE_FILE_SIZE = 256 << 10, MOST_WAITING_FINDINGS = 10000 };

struct file_task {
    struct batch_run *run;
    GQueue waiting; /* For each program that has been checked and not reported, a GArray of verdicts. */
    struct problems problems;
    GArray *omissions;
};

struct batch_run {
    const struct check_batch *batch;
    struct check_options options;
    pthread_t caller;

    pthread_mutex_t lock; /* For all below. */
    pthread_cond_t has_reported;
    struct file_task *tasks;
    unsigned current; /* The file that is being reported. */
    uint64_t findings_waiting;
};

static uint64_t findings_in(const GArray *verdicts)
{
    uint64_t count = 0;
    for (unsigned i = 0; i < verdicts->len; i++)
        count += g_array_index(verdicts, struct verdict, i).findings->len;
    return count;
}

static void report_what_waits(struct batch_run *run)
{
    pthread_mutex_lock(&run->lock);
    for (GArray *verdicts; (verdicts = g_queue_pop_head(&run->tasks[run->current].waiting));) {
        for (unsigned i = 0; i < verdicts->len; i++)
            reporter_add(run->batch->reporter, &g_array_index(verdicts, struct verdict, i));
        run->findings_waiting -= findings_in(verdicts);
        g_array_unref(verdicts);
    }
    pthread_cond_broadcast(&run->has_reported);
    pthread_mutex_unlock(&run->lock);
}

/* While one file takes long, the findings of those after it must not pile up without end. */
static void hand_over(struct file_task *task, GArray *verdicts)
{
    struct batch_run *run = task->run;
    pthread_mutex_lock(&run->lock);
    g_queue_push_tail(&task->waiting, verdicts);
    run->findings_waiting += findings_in(verdicts);
    while (run->findings_waiting > MOST_WAITING_FINDINGS && task != &run->tasks[run->current])
        pthread_cond_wait(&run->has_reported, &run->lock);
    pthread_mutex_unlock(&run->lock);
    if (pthread_equal(pthread_self(), run->caller))
        report_what_waits(run);
}

static bool judge(struct program *program, void *context)
{
    struct file_task *task = context;
    const struct check_batch *batch = task->run->batch;
    kernel_choice_note(batch->choice, program, task->omissions);
    GArray *verdicts = verdicts_new();
    check_verdicts_accepting(program, &task->run->options, batch->policy, batch->acceptance, verdicts,
                             &task->problems);
    program_free(program);
    hand_over(task, verdicts);
    return true;
}

static void perform(void *context, unsigned index)
{
    struct batch_run *run = context;
    struct file_task *task = &run->tasks[index];
    task->run = run;
    task->omissions = omissions_new();
    input_read_file(&g_array_index(run->batch->files, struct input_file, index), run->batch->input, judge,
                    task, &task->problems, task->omissions);
}

/* The reporter's own line of progress stays in view from one file to the next. */
static void while_waiting(void *context, unsigned index, G_GNUC_UNUSED struct progress *progress)
{
    struct batch_run *run = context;
    report_what_waits(run);
    struct report_flags *reporter = run->batch->reporter;
    progress_update(&reporter->progress,
                    "Checking file %u of %u; %d kernels done, %" G_GUINT64_FORMAT " errors", index + 1,
                    run->batch->files->len, g_atomic_int_get(run->options.functions_done),
                    reporter->report.totals.errors);
}

static bool deliver(void *context, unsigned index)
{
    struct batch_run *run = context;
    report_what_waits(run);
    report_add_omissions(&run->batch->reporter->report, run->tasks[index].omissions);
    g_array_unref(run->tasks[index].omissions);
    reporter_add_problems(run->batch->reporter, &run->tasks[index].problems);
    pthread_mutex_lock(&run->lock);
    run->current++;
    pthread_cond_broadcast(&run->has_reported);
    pthread_mutex_unlock(&run->lock);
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
    g_autofree struct file_task *tasks = g_new0(struct file_task, count);
    struct batch_run run = {
        batch, batch->options, pthread_self(), PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, tasks};
    int kernels_done = 0;
    run.options.functions_done = &kernels_done;
    heap_expect(has_large_file(batch->files) ? HEAP_FOR_LARGE_INPUT : HEAP_FOR_SMALL_INPUTS);
    /* Threads that no file needs go to the kernels within each. */
    run.options.threads /= MAX(count, 1);
    parallel_run(
        &(struct parallel_work){count, batch->options.threads, perform, while_waiting, deliver, &run});
}
