/* Findings for what the machine could not do: accesses out of bounds, traps, and whatever is not modelled. */
#pragma once

#include "sim/run/launch/launch.h"
#include "sim/run/observers/log.h"

void observe_faults(struct gpu *gpu, struct run_log *log, const struct prepared_launch *launch);
