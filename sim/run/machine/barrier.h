/* The workgroup's split barrier. It orders no memory by itself. */
#pragma once

#include "sim/run/machine/gpu.h"

/* Returns whether the wave is the first to signal. */
bool barrier_signal(struct gpu *gpu, struct gpu_wave *wave);
/* False if the wave has to stay; it is scheduled when the barrier opens. Call it again then. */
bool barrier_pass(struct gpu *gpu, struct gpu_wave *wave);
/* The wave has ended. */
void barrier_leave(struct gpu *gpu, struct gpu_wave *wave);
