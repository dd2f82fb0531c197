/* What the waits that `check --slack` notes cost a launch: it is run again with each of them loosened. */
#pragma once

#include "sim/run/run.h"

/* For a profile's `slack`, the greatest saving first. It leaves the launch's memory as it is, so call it
 * before the launch itself. NULL if the launch cannot be run, does not finish, or takes under `least_cycles`.
 */
GArray *slack_savings(const struct run_plan *plan, uint64_t least_cycles);
