/* What a wave would do if the read that it is about to make gave another value, time after time. A copy of
 * the wave is run ahead, which writes nothing but its own registers and scratch. */
#pragma once

#include "sim/run/machine/gpu.h"

struct rehearsal {
    struct gpu *gpu;
    const struct gpu_wave *original;
    struct wave wave;
    struct flat_store scratch;
    uint32_t statement;
    uint64_t value; /* What the read in question gives. */
    /* Compilers peel and unroll loops, so any read of the same bytes as the first counts as the same poll. */
    uint64_t polled;
    uint64_t polled_address; /* The first of those. */
    unsigned polls;
    bool has_atomic_poll;
    uint64_t instructions;

    /* Of the latest lap. */
    uint64_t addresses;   /* A hash of those that it has read. */
    unsigned invalidates; /* A CACHE_BIT for each level. */
    bool looks_elsewhere; /* It has read other memory, or the time. */
};

struct rehearsal rehearsal_new(struct gpu *gpu, const struct gpu_wave *original, uint64_t value);
void rehearsal_clear(struct rehearsal *rehearsal);
/* Runs on to just after the next poll. False if the wave first does what no polling loop would. */
bool rehearsal_lap(struct rehearsal *rehearsal);
uint64_t rehearsal_hash(const struct rehearsal *rehearsal);
