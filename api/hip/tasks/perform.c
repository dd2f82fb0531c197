#include "api/hip/tasks/perform.h"

#include "api/hip/tasks/callbacks.h"
#include "api/hip/tasks/host_guard.h"
#include "api/hip/tasks/kernel_runs.h"
#include "api/hip/tasks/transfers.h"

#include <unistd.h>

static enum hip_error perform_by_kind(const struct task_run *run, struct timed_task *timed)
{
    const struct hip_task *task = run->task;
    host_guard_lift();
    enum hip_error error = HIP_SUCCESS;
    switch (task->kind) {
    case TASK_NOTHING:
        break;
    case TASK_LAUNCH:
        kernel_perform(run, timed);
        break;
    case TASK_CALLBACK:
        callback_perform(run);
        break;
    default:
        error = transfer_perform(run);
    }
    host_guard_end_task(run);
    return error;
}

enum hip_error task_perform(const struct task_run *run)
{
    if (runtime.failure)
        return fail(runtime.failure);
    timeline_begin_task(run->timeline);
    if (!runtime.settings.trace)
        return perform_by_kind(run, NULL);
    bool is_launch = run->task->kind == TASK_LAUNCH;
    struct timed_task timed = {getpid(), run->stream,
                               is_launch ? run->task->kernel->function->title : run->task->name,
                               task_run_cycle(run), .is_launch = is_launch};
    enum hip_error error = perform_by_kind(run, &timed);
    timed.end = task_run_cycle(run);
    if (timed.end > timed.start)
        require_journal(journal_add_task(runtime.journal, &timed));
    return error;
}
