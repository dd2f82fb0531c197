/* One timed execution of a kernel, with every ordering violation that it meets. */
#pragma once

#include "sim/findings/policy.h"
#include "sim/run/machine/figures.h"
#include "traces/timeline/recorder.h"

#include <stdio.h>

enum { MAX_WORKGROUP_SIZE = 1024, MAX_WORKGROUP_LDS = 64 * KIB, MAX_LAUNCH_WAVES = 1 << 24 };
#define MAX_BUFFER_BYTES (UINT64_C(16) << 30)

enum argument_kind { ARGUMENT_VALUE, ARGUMENT_BUFFER, ARGUMENT_LDS };

struct argument {
    enum argument_kind kind;
    uint64_t size;
    GBytes *bytes;    /* A value, or a buffer's contents; NULL for zeros. */
    const char *text; /* As the user gave it, for messages. */
    bool is_dumped;   /* An unknown value in the buffer makes the run undecided. */
};

struct run_progress {
    uint64_t cycles, instructions;
    uint32_t workgroups_done, workgroups;
};

/* Everything is borrowed. Any field after `machine` may be left zero. */
struct launch {
    const struct program *program; /* With its soft fences expanded. */
    const struct function *kernel;
    struct machine machine;

    uint32_t grid[3];  /* In workgroups. */
    uint32_t block[3]; /* In work-items. */
    /* With none, every value is zero and every pointer leads to zeroed memory of any size. */
    const struct argument *arguments;
    unsigned argument_count;
    uint32_t dynamic_lds;      /* Bytes beyond the kernel's own. */
    uint64_t seed;             /* 0 gives the machine's figures with no variation. */
    uint64_t max_instructions; /* 0 stops only a run that has long made no progress. */

    const struct policy *policy;         /* Findings that it allows are dropped. */
    const struct trace_selection *trace; /* NULL records none. */
    void (*on_progress)(const struct run_progress *progress, void *context);
    void *context;
};

struct wait_cost {
    uint32_t statement;
    uint64_t executions, cycles; /* Over all waves. */
    /* Of its longest stall: an enum counter or STALL_BARRIER, and the operation that ended it, if any. */
    unsigned reason;
    uint32_t held_by;
};

/* In lines asked for. */
struct cache_use {
    uint64_t hits, misses;
};

struct run_result {
    const struct program *program;
    const struct function *kernel;
    struct machine machine;
    uint32_t grid[3], block[3]; /* With the defaults filled in. */
    uint64_t seed;
    bool arguments_assumed;

    bool finished; /* Otherwise a finding says what stopped it. */
    uint64_t cycles, instructions;
    uint32_t waves;
    uint32_t statements_run;         /* How many of the kernel's own were reached. */
    uint64_t stalls[ACTIVITY_ISSUE]; /* Cycles over all waves, by enum counter and enum activity. */
    GArray *waits;                   /* struct wait_cost for each wait that ran, the costliest first. */
    struct cache_use caches[TRACE_LEVEL_COUNT];
    uint64_t lds_accesses, lds_conflict_cycles;

    GPtrArray *findings;
    struct trace *trace; /* If one was asked for. Set it to NULL to keep it. */
    struct memory *memory;
};

/* NULL, with a problem, if the launch does not suit the kernel or the machine. The result borrows the
 * program. A trace whose selection was left open shows the first violation, for which the launch may run
 * twice. */
struct run_result *run_launch(const struct launch *given, struct problems *problems);
void run_result_free(struct run_result *result);

/* What a buffer argument holds after the run. Write errors are left in the stream. */
void run_result_write_buffer(const struct run_result *result, unsigned argument, FILE *stream);
