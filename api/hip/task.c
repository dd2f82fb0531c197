#include "api/hip/task.h"

struct hip_task *task_new(struct hip_task task)
{
    task.name = runtime.call_name;
    task.site = task.site ? task.site : call_site_at(runtime.caller);
    return g_rc_box_dup(sizeof task, &task);
}

static void task_clear(void *box)
{
    struct hip_task *task = box;
    if (task->kind == TASK_LAUNCH)
        g_array_unref(task->arguments);
}

void task_release(struct hip_task *task)
{
    g_rc_box_release_full(task, task_clear);
}
