/* gfx1250's copies between global memory and LDS, which need no registers for their data, and the barrier
 * cells in LDS that they can arrive at. A copy is performed as it issues, as a load and a store of a wave's
 * worth at a time. It is counted until the last of those would be done. */
#pragma once

#include "sim/run/machine/gpu.h"

/* For a statement of kind ISSUE_COPY. */
void copy_issue(struct gpu *gpu, struct gpu_wave *wave, const struct timed_instruction *decoded,
                struct completion *completion);
