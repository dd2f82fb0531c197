#include "api/hip/tasks/callbacks.h"

#include "api/hip/reports.h"
#include "base/threads.h"
#include "sim/findings/rules.h"
#include "sim/run/liveness/limits.h"
#include "traces/status.h"

#include <math.h>
#include <unistd.h>

struct callback_watch {
    const struct hip_task *task;
    pthread_mutex_t running; /* Held while the function runs. */
};

/* The callback's thread holds the runtime's lock, and waits for this one before it goes on. */
G_NORETURN static void abandon(const struct hip_task *task, double seconds)
{
    tell_host_finding(finding_new_in_source(
        &rule_undecided, device_target(), "", task->site->place,
        "the function given to %s has not returned in %g s (--time-limit); it may be waiting for what the "
        "program does later, which wavesim does not run beside it",
        task->name, seconds));
    _exit(STATUS_UNDECIDED);
}

static void *watch_callback(void *context)
{
    struct callback_watch *watch = context;
    double seconds =
        runtime.settings.max_idle_seconds ? runtime.settings.max_idle_seconds : DEFAULT_IDLE_SECONDS;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += (time_t)ceil(MIN(seconds, G_MAXINT32));
    if (pthread_mutex_timedlock(&watch->running, &deadline) != 0)
        abandon(watch->task, seconds);
    pthread_mutex_unlock(&watch->running);
    return NULL;
}

void callback_perform(const struct task_run *run)
{
    const struct hip_task *task = run->task;
    /* It may tell the host that what came before it is done. */
    host_follow(run->timeline);
    struct callback_watch watch = {task, PTHREAD_MUTEX_INITIALIZER};
    pthread_mutex_lock(&watch.running);
    struct threads watcher = threads_start(1, watch_callback, &watch);
    if (task->function)
        task->function(task->data);
    else
        task->callback(task->stream, HIP_SUCCESS, task->data);
    pthread_mutex_unlock(&watch.running);
    threads_join(&watcher);
}
