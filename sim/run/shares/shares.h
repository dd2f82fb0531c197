/* An untimed launch, cut into shares of consecutive workgroups that run side by side, each on a fork of
 * memory. This is a shortcut that holds only if the shares turn out to have no finding and to keep out of
 * each other's way. How a launch is cut does not depend on the threads, so neither does its result. */
#pragma once

#include "sim/run/machine/dispatch.h"
#include "sim/run/result.h"

/* Runs and judges the dispatcher's workgroups, with one more observer that `attach` adds. */
typedef struct run_result *share_runner(const struct run_plan *plan, const struct dispatcher *dispatcher,
                                        void (*attach)(struct gpu *gpu, void *data), void *data);

/* NULL, with memory as it was, if the launch has to be run whole. */
struct run_result *run_in_shares(const struct run_plan *plan, const struct dispatcher *whole,
                                 share_runner *runner);
