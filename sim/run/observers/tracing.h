/* Records the timelines of the waves that a trace selects. */
#pragma once

#include "sim/run/observers/log.h"

void observe_for_trace(struct gpu *gpu, struct recorder *recorder);
