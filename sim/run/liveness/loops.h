/* Proves that a launch can never end. When it has long made no progress, the watch notes which statements are
 * still running, and works out which registers and memories can steer them. If every wave then comes back to
 * a state of those that it was in before, while the memories stay as they are, nothing will ever change. */
#pragma once

#include "sim/run/machine/gpu.h"

enum watch_phase {
    WATCH_OFF,
    WATCH_SURVEY,
    WATCH_TEST,
    WATCH_SETTLE,  /* Every wave has come round, but operations from before may still be in flight. */
    WATCH_CONFIRM, /* The test again, after those. */
    WATCH_PROVEN,
};

/* A zeroed one is off. */
struct loop_watch {
    enum watch_phase phase;
    unsigned failures; /* Since the last progress. Each doubles the watch's patience. */
    uint64_t phase_end, settled, changes;
    uint32_t round;

    bool *is_running; /* By statement. */
    GArray *running;  /* The same, as a list of uint32_t. */
    bool steers[REG_VGPR + MAX_VGPRS];
    GArray *steering; /* The same, as a list of uint16_t. */
    bool shared_steers, scratch_steers;
};

void loop_watch_clear(struct loop_watch *watch);

/* Call it every so often, with the work done since the launch last made progress. Stops the machine on a
 * proof. */
void loop_watch_review(struct gpu *gpu, uint64_t idle_work);
/* While the watch is on: the wave has executed its statement, and goes on to `next`. */
void loop_watch_step(struct gpu *gpu, struct gpu_wave *wave, uint32_t next);

/* These do nothing without a proof. Conflicts are reported between the two, as one may explain the loop. */
void loop_watch_mark_polls(struct gpu *gpu);
void loop_watch_report(struct gpu *gpu);
