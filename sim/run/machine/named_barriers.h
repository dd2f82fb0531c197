/* gfx1250's named barriers (CDNA5 ISA guide, section 5.6). Each opens when it has had as many signals as it
 * has members, from whichever waves, and tells those that have joined it. A launch has no clusters, so a wave
 * that signals theirs stops, undecided. */
#pragma once

#include "sim/run/machine/gpu.h"

/* For a statement of kind ISSUE_NAMED_BARRIER. */
void named_barrier_issue(struct gpu *gpu, struct gpu_wave *wave, const struct instruction *instruction);
/* As barrier_pass, for the barrier that the wave has joined. */
bool named_barrier_pass(struct gpu *gpu, struct gpu_wave *wave);
