/* Runs a launch to its end, or stops it when it may never get there. */
#pragma once

#include "sim/run/liveness/limits.h"
#include "sim/run/liveness/spins.h"
#include "sim/run/machine/dispatch.h"

struct pace {
    struct gpu *gpu;
    struct dispatcher *dispatcher;
    struct run_log *log;
    struct run_limits limits;
    struct loop_watch *watch;
    struct spins *spins;
    bool has_met_a_limit, is_out_of_memory;

    /* As of the last time that a wave was seen to have ended. */
    uint32_t waves_ended;
    uint64_t instructions;
    double seconds; /* At the first look after that; negative until then. */
    uint64_t next_look;
};

/* Attaches the observers that it needs. */
struct pace pace_new(struct gpu *gpu, struct dispatcher *dispatcher, struct run_log *log,
                     struct run_limits limits);
/* Starts the dispatcher too. */
void pace_run(struct pace *pace);
