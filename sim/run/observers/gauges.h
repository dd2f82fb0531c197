/* Records, for a trace, how full the GPU is over time and how busy each of its units. */
#pragma once

#include "sim/run/machine/gpu.h"
#include "traces/timeline/recorder.h"

/* Units are taken against those of the `wgps` that have work. */
void observe_for_gauges(struct gpu *gpu, unsigned wgps, struct recorder *recorder);
