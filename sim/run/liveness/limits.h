/* How long a run may go on, and how its caller hears of it meanwhile. */
#pragma once

#include <stdint.h>

struct run_progress {
    uint64_t cycles, instructions;
    uint32_t workgroups_done, workgroups;
};

/* Any field may be left zero. */
struct run_limits {
    uint64_t max_instructions; /* 0 stops only a run that has long made no progress. */
    void (*on_progress)(const struct run_progress *progress, void *context);
    void *context;
};
