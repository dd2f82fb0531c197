/* How long a run may go on, and how its caller hears of it meanwhile. */
#pragma once

#include <stdint.h>

enum { DEFAULT_IDLE_SECONDS = 60 };

struct run_progress {
    uint64_t instructions;
    uint32_t workgroups_done, workgroups;
};

/* Any field may be left zero. */
struct run_limits {
    uint64_t max_instructions;
    double max_idle_seconds; /* Of processor time, with no wave ending. With neither, it is the default. */
    uint64_t max_bytes;      /* Of the whole process. */
    void (*on_progress)(const struct run_progress *progress, void *context);
    void *context;
};
