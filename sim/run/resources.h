/* The parts of the GPU that waves queue for, and what one instruction has asked of them. */
#pragma once

#include <stdint.h>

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

/* The longest that an operation stood in a queue. */
struct queueing {
    uint32_t cycles;
    uint8_t resource; /* enum resource */
};

/* Of one memory instruction, over all waves. */
struct access_tally {
    uint64_t demand[RESOURCE_COUNT];
    uint64_t lines, fewest_lines; /* Of GL0: that it touched, and that could have held its bytes. */
    uint64_t conflict_cycles;     /* Of its demand on LDS. */
    uint64_t repeat_cycles;       /* Of its demand on the atomic units, for lanes that share a word. */
    uint64_t lds_accesses;
    uint64_t awaited; /* Cycles that waves have stalled for it, other than for its time in queues. */
};
