/* Calls the host function of a task. */
#pragma once

#include "api/hip/tasks/task.h"

/* If it has not returned within the time limit, the process ends, undecided. */
void callback_perform(const struct task_run *run);
