#include "api/hip/tasks/task.h"

char *launch_shape_words(const struct launch_shape *shape)
{
    return g_strdup_printf("%ux%ux%u blocks of %ux%ux%u", shape->grid.x, shape->grid.y, shape->grid.z,
                           shape->block.x, shape->block.y, shape->block.z);
}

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

uint64_t task_run_cycle(const struct task_run *run)
{
    return timeline_nanoseconds(run->timeline) * device_machine()->clock_mhz / 1000;
}
