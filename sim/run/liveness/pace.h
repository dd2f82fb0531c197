/* Runs a launch to its end, or stops it when it may never get there.
 *
 * A launch makes progress when a wave ends or a buffer's page is touched for the first time, and may do only
 * so much work without any. Thousands of waves that take turns are slow to show progress even when all is
 * well, so before that limit is met, one workgroup is run again by itself. If this pilot ends, the others get
 * the time that it took. */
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
    uint64_t limit; /* Of the work without progress. */
    uint64_t next_report;

    uint64_t landmarks, work; /* As of the last progress. */
    /* Since then. */
    bool has_piloted;
    uint64_t pilot_work; /* If the pilot did not end, */
    uint64_t allowance;  /* and if it did. */
};

/* Attaches the observers that it needs. */
struct pace pace_new(struct gpu *gpu, struct dispatcher *dispatcher, struct run_log *log,
                     struct run_limits limits);
/* Starts the dispatcher too. */
void pace_run(struct pace *pace);
