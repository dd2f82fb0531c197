/* Findings for what the machine could not do: accesses out of bounds, traps, and whatever is not modelled. */
#pragma once

#include "sim/run/observers/log.h"

void observe_faults(struct gpu *gpu, struct run_log *log);
