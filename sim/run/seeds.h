/* One launch under many schedules, for the faults that need another order. */
#pragma once

#include "sim/run/run.h"

enum { MAX_SCHEDULES = 1000000 };

/* Runs the plan under its own seed, and under `count` - 1 that hold workgroups back. The
 * result is that of its own seed, with the findings of all, each with a seed that shows it. Only that run has
 * the plan's listener and changes its memory. A trace is of the first seed with the gravest finding, unless
 * the plan brings its memory. Nothing depends on the threads. */
struct run_result *run_seeds(const struct run_plan *plan, uint32_t count, struct problems *problems);
