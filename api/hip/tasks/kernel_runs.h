/* Runs a launch on the simulated GPU, and passes on what that finds. */
#pragma once

#include "api/hip/tasks/task.h"
#include "sim/process/journal.h"

/* How many of its workgroups a WGP holds at once; 0 if none fits. */
unsigned kernel_occupancy(struct hip_kernel *kernel, unsigned work_items, size_t dynamic_lds);

/* A launch that does not finish sets `runtime.failure`. `timed` is told if it is the one to be traced. */
void kernel_perform(const struct task_run *run, struct timed_task *timed);
