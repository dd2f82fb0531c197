/* Does a task's work, on the stream or the branch of a graph that has come to it. */
#pragma once

#include "api/hip/tasks/task.h"

/* Returns what the call that asked for it should. A launch's failure shows only later. */
enum hip_error task_perform(const struct task_run *run);
