/* In code that is not optimised, `__syncthreads` and `atomicAdd` are calls, and their instructions have only
 * the lines of HIP's headers. A replay shows which of the user's lines called them. */
#pragma once

#include "sim/run/simulation.h"

/* Moves such a place of a finding to its caller's line, or if there are several, notes them. */
void findings_name_callers(const struct run_log *log, const struct function *kernel,
                           struct simulation *simulation);
