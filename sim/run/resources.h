/* The parts of the GPU that waves queue for, and what one instruction has asked of them. */
#pragma once

#include "sim/run/figures.h"

enum { CHANNEL_COUNT = 64 }; /* Of GL2. */

enum resource {
    RESOURCE_NONE,
    RESOURCE_DISPATCHER,
    RESOURCE_SALU,
    RESOURCE_VALU,
    RESOURCE_MATRIX, /* It takes the VALU's issue slots too. */
    RESOURCE_TRANSCENDENTAL,
    RESOURCE_LDS,
    RESOURCE_ATOMICS, /* At GL2. */
    /* The ways into these carry bytes. All above are used for cycles. */
    RESOURCE_GL0,
    RESOURCE_GL1,
    RESOURCE_GL2,
    RESOURCE_MALL,
    RESOURCE_MEMORY,
    RESOURCE_COUNT,
};

static inline bool resource_carries_bytes(enum resource resource)
{
    return resource >= RESOURCE_GL0;
}

/* "vector ALU", "GL2" */
const char *resource_name(enum resource resource);
/* The cycles of work, or the bytes, that all of the GPU's can do in a cycle. */
double resource_peak(const struct machine *machine, enum resource resource);
/* The same, of those that so many WGPs can use. */
double resource_peak_for(const struct machine *machine, enum resource resource, unsigned wgps);

/* How long an operation stood in queues, and in which the longest. */
struct queueing {
    uint32_t cycles;
    uint8_t resource; /* enum resource */
};

/* Of one memory instruction, over all waves. */
struct access_tally {
    uint64_t demand[RESOURCE_COUNT];
    uint64_t lines, fewest_lines;   /* Of GL0: that it touched, and that could have held its bytes. */
    uint64_t passes, fewest_passes; /* Through the banks of LDS, likewise. */
    uint64_t lds_accesses;
    uint64_t turns;   /* Of an atomic: over its lines, the most lanes on one word. */
    uint64_t latency; /* Of its accesses to memory, added up. */
    uint64_t awaited; /* Cycles that waves have stalled for it, other than for its time in queues. */
};
