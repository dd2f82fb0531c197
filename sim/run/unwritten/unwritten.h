/* Follows values that nothing has written, bit by bit, through registers, LDS and scratch memory, and reports
 * one that reaches global memory, an address or a branch. It also reports VGPRs that a wave does not have.
 *
 * A wave's `watch` has the registers with unwritten bits, so other instructions cost nothing. */
#pragma once

#include "sim/run/unwritten/reports.h"

void observe_unwritten(struct gpu *gpu, const struct prepared_launch *launch, struct run_log *log);
