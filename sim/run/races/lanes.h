/* Lanes of one wave that store to one place at once. They are in step, so that is their only way to conflict.
 */
#pragma once

#include "sim/run/launch/launch.h"
#include "sim/run/observers/log.h"

void observe_lanes(struct gpu *gpu, const struct prepared_launch *launch, struct run_log *log);
