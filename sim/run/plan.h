/* What to run, and how. */
#pragma once

#include "sim/findings/policy.h"
#include "sim/run/figures.h"
#include "sim/run/launch/launch.h"
#include "sim/run/liveness/limits.h"
#include "sim/run/memory/footprint.h"
#include "traces/timeline/recorder.h"

/* Everything is borrowed. Any field after `machine` may be left zero. */
struct run_plan {
    struct launch launch;
    struct machine machine;
    uint64_t seed;       /* 0 gives the machine's figures with no variation. */
    bool takes_long_way; /* No shortcut for speed is taken, which changes nothing else. */
    bool is_untimed;     /* No cycles are counted, and no cache is run. The same rules are judged. */
    struct run_limits limits;
    const struct policy *policy;         /* Findings that it allows are dropped. */
    const struct trace_selection *trace; /* NULL records none. */
    struct code *code;                   /* The kernel as earlier launches on this machine have decoded it. */
    unsigned threads; /* For an untimed launch's workgroups, and for seeds. Nothing else depends on it. */
    /* Hears of the bytes that each statement accesses in global memory, on the caller's thread, in any order.
     */
    void (*on_global_access)(void *context, uint32_t statement, const struct access_form *form,
                             struct extent extent);
    void *context;
};
