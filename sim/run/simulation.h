/* A machine that is set up for a launch, with the observers that bear on what it executes. The same plan,
 * from the same memory, always gives the same execution. */
#pragma once

#include "sim/run/liveness/pace.h"
#include "sim/run/memory/fork.h"
#include "sim/run/plan.h"
#include "sim/run/services/host_calls.h"

/* Not to be copied. */
struct simulation {
    const struct run_plan *plan;
    GRand *random;
    struct gpu gpu;
    struct dispatcher dispatcher;
    struct pace pace;
    struct memory_past past;
};

/* Takes over the dispatcher, which has not been started. Attach more observers, and call pace_run. */
void simulation_init(struct simulation *simulation, const struct run_plan *plan, struct dispatcher dispatcher,
                     struct run_log *log, const struct device_output *output);
void simulation_clear(struct simulation *simulation);

/* For struct replayer. Runs the simulation again as far as it got, and leaves it and its memory as they are.
 */
void simulation_replay(void *simulation, void (*attach)(struct gpu *gpu, void *data), void *data);
