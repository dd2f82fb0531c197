/* Runs a launch on the simulated GPU, and passes on what that finds. */
#pragma once

#include "api/hip/task.h"

/* How many of its workgroups a WGP holds at once; 0 if none fits. */
unsigned kernel_occupancy(struct hip_kernel *kernel, unsigned work_items, size_t dynamic_lds);

/* A launch that does not finish sets `runtime.failure`. */
void kernel_perform(const struct task_run *run);
