/* One wave's progress through its instructions. */
#pragma once

#include "sim/run/machine/gpu.h"

/* Runs the wave until it has to wait, and schedules it to go on. */
void gpu_run_wave(struct gpu *gpu, struct gpu_wave *wave);
/* The wave gets its values as if it had executed the wait, though no later. */
void gpu_assume_wait(struct gpu *gpu, struct gpu_wave *wave, const struct wait *wait);
