/* Runs a litmus program on the timed machine, again and again, with timing as varied as a stressed GPU's.
 * Nothing is detected: the outcome is the final state. Each is one that the abstract machine allows, with
 * GL1 as a buffer if it is one in `machine`. */
#pragma once

#include "isa/program.h"
#include "sim/run/figures.h"

struct sampled_register {
    unsigned reg; /* Numbered as in isa/registers.h. */
    uint32_t value;
};

/* One wave with one active lane, or a CPU thread. */
struct sampled_thread {
    const struct program *program;
    uint32_t first, end; /* It starts at `first`, and stops at s_endpgm or on reaching `end`. */
    bool is_host;        /* It performs each access at once, on memory. */
    unsigned workgroup;  /* Any number. Each workgroup has a WGP to itself. */

    unsigned cu;                              /* 0 or 1 */
    const struct sampled_register *registers; /* The others start at zero. */
    unsigned register_count;
    unsigned cluster; /* Any number. It matters only to the barrier of gfx1250's clusters. */
};

/* A word. Global ones should be 256 bytes or more apart. Memory that no location names is zeroed and
 * coherent.
 */
struct sampled_location {
    bool in_lds; /* Every workgroup has its own copy. */
    uint64_t address;
    enum memory_kind kind;
    uint32_t initial;
};

/* The sampler borrows all of it. */
struct sampled_test {
    const struct machine *machine;
    const struct sampled_thread *threads;
    unsigned thread_count;
    const struct sampled_location *locations;
    unsigned location_count;
};

enum sample_end {
    SAMPLE_FINISHED,
    SAMPLE_HUNG,      /* At a barrier, or in a loop that did not end. */
    SAMPLE_UNDECIDED, /* It met something that the machine does not model. */
};

struct sampler *sampler_new(const struct sampled_test *test);
void sampler_free(struct sampler *sampler);

/* The seed chooses start times, latencies and what the caches hold at first. */
enum sample_end sampler_run(struct sampler *sampler, uint32_t seed);

/* After a run that finished. `workgroup` matters only for LDS. */
uint32_t sampler_register(struct sampler *sampler, unsigned thread, unsigned reg);
uint32_t sampler_location(struct sampler *sampler, unsigned index, unsigned workgroup);
