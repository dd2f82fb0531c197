/* What came of a run. */
#pragma once

#include "sim/run/plan.h"
#include "sim/run/profile/profile.h"
#include "sim/run/services/host_calls.h"

#include <stdio.h>

struct run_result {
    const struct program *program;
    const struct function *kernel;
    struct machine machine;
    uint32_t grid[3], block[3]; /* With the defaults filled in. */
    uint32_t larger_block;      /* What the kernel allows, if a smaller workgroup was assumed; otherwise 0. */
    uint64_t seed;
    uint32_t schedules; /* That the findings are from. */
    uint32_t shares;    /* That it was cut into, to run side by side; 1 if it ran whole. */
    bool arguments_assumed, is_untimed;

    bool finished; /* Otherwise a finding says what stopped it. */
    bool has_met_a_limit;
    bool is_abandoned;     /* A shortcut has failed. No caller of run_launch sees this. */
    uint64_t endless_poll; /* A global address that a wave is proven to poll for ever, or 0. */
    uint64_t cycles, instructions;
    uint32_t waves;
    uint32_t statements_run; /* How many of the kernel's own were reached. */
    struct profile *profile; /* Empty if it was not timed. */

    GPtrArray *findings;
    unsigned findings_allowed;
    struct device_output output;
    struct trace *trace; /* If one was asked for. Set it to NULL to keep it. */
    struct memory *memory;
    bool owns_memory; /* The launch brought none. */
};

void run_result_free(struct run_result *result);

/* What a buffer argument holds after the run. Write errors are left in the stream. */
void run_result_write_buffer(const struct run_result *result, unsigned argument, FILE *stream);
