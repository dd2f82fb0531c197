/* Proves that a launch can never end. When no wave has ended for long, the watch notes which statements are
 * still running, and works out which registers and memories can steer them. If every wave then comes back to
 * a state of those that it was in before, while the memories stay as they are, nothing will ever change. */
#pragma once

#include "sim/run/observers/log.h"

enum watch_phase {
    WATCH_OFF,
    WATCH_SURVEY,
    WATCH_TEST,
    WATCH_SETTLE,  /* Every wave has come round, but operations from before may still be in flight. */
    WATCH_CONFIRM, /* The test again, after those. */
    WATCH_PROVEN,
};

struct loop_watch {
    struct observer observer;
    enum watch_phase phase;
    unsigned failures; /* Since the last progress. Each doubles the watch's patience. */
    uint64_t phase_end, settled, changes;
    uint32_t round;

    bool *is_running; /* By statement. */
    GArray *running;  /* The same, as a list of uint32_t. */
    bool steers[REG_VGPR + MAX_BANKED_VGPRS];
    GArray *steering; /* The same, as a list of uint16_t. */
    bool shared_steers, scratch_steers;
};

struct loop_watch *observe_loops(struct gpu *gpu);

/* Call it every so often, with the instructions since a wave last ended. Stops the machine on a
 * proof. */
void loop_watch_review(struct loop_watch *watch, uint64_t idle);

/* The load on which the wave is proven to wait for ever, or NO_STATEMENT. */
uint32_t loop_watch_poll_of(const struct loop_watch *watch, const struct gpu_wave *wave);
/* Does nothing without a proof. Report conflicts first, as one may explain the loop. */
void loop_watch_report(const struct loop_watch *watch, struct run_log *log, uint32_t workgroups_unstarted);
