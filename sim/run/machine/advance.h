/* The machine's main loop. */
#pragma once

#include "sim/run/machine/gpu.h"

/* Runs until `work` is reached, nothing is left to happen, or a wave ends, which is then returned. */
struct gpu_wave *gpu_advance(struct gpu *gpu, uint64_t work);
