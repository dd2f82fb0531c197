/* Registers that are used while an operation on them is in flight, found with the scoreboard that `check`
 * uses. */
#pragma once

#include "sim/run/observers/log.h"

void observe_missing_waits(struct gpu *gpu, const struct function *kernel, struct run_log *log);
