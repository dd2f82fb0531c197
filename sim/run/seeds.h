/* One launch under many schedules, for the faults that need another order. */
#pragma once

#include "sim/run/run.h"

/* Runs the plan, which must bring no memory, code or observer, under its own seed and then under `count` - 1
 * that hold workgroups back, on so many threads. The result is the first run's, with the findings of all,
 * each with a seed that shows it. A trace is of the first seed with the gravest finding. Nothing depends on
 * the threads. */
struct run_result *run_seeds(const struct run_plan *plan, uint32_t count, unsigned threads,
                             struct problems *problems);
