/* Where observers put what they find. */
#pragma once

#include "sim/findings/rules.h"
#include "sim/run/machine/gpu.h"
#include "traces/timeline/recorder.h"

struct run_log {
    const struct program *program;
    GPtrArray *findings;
    struct recorder *recorder; /* May be NULL. */
};

/* Adds a finding that the wave has met just now, and returns it. */
struct finding *run_log_add(struct run_log *log, const struct gpu_wave *wave, struct finding *finding);

/* Stops the machine at the wave's statement, undecided. */
G_GNUC_PRINTF(4, 5)
struct finding *run_log_stop(struct run_log *log, struct gpu *gpu, const struct gpu_wave *wave,
                             const char *format, ...);
