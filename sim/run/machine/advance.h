/* The machine's main loop. */
#pragma once

#include "sim/run/machine/gpu.h"

/* Runs until so many `instructions` have been issued in all, nothing is left to happen, or a wave ends, which
 * is then returned. */
struct gpu_wave *gpu_advance(struct gpu *gpu, uint64_t instructions);
