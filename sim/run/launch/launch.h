/* What a kernel is launched with, and the state in which it then starts. Every engine that executes a kernel
 * sets it up with this. */
#pragma once

#include "isa/metadata.h"
#include "isa/wave_identity.h"
#include "sim/run/launch/arguments.h"

enum { MAX_LAUNCH_WAVES = 1 << 24, MAX_CLUSTER_SIZE = 16 };

/* Saturates far above every limit. */
static inline uint64_t sides_volume(const uint32_t sides[3])
{
    return MIN((uint64_t)sides[0] * sides[1], UINT32_MAX) * sides[2];
}

/* A launch that is known to suit its kernel. */
struct prepared_launch {
    struct launch launch; /* With its grid, block and memory filled in. */
    struct launch_layout layout;
    uint32_t workgroups;
    uint32_t cluster[3]; /* In workgroups; 0 unless the kernel asks for clusters. */
    unsigned waves_per_workgroup, vgprs;
    /* To start with. LLVM asks for many that it does not use, to hold a kernel to its occupancy. */
    unsigned stored_vgprs;
    unsigned larger_block;  /* What the kernel allows, if a smaller workgroup was assumed; otherwise 0. */
    uint32_t scratch_bytes; /* That a lane may use. */
    bool wgp_mode, has_metadata;
};

/* Maps the arguments, their buffers and the program's data. If the launch brings no memory, the caller is to
 * free the one that this makes. False, with a problem, if the launch does not suit the kernel. */
bool launch_prepare(struct prepared_launch *prepared, const struct launch *launch, struct problems *problems);

/* 0 if the launch has no clusters. */
static inline unsigned launch_cluster_size(const struct prepared_launch *prepared)
{
    return sides_volume(prepared->cluster);
}

/* The workgroup that starts after `turn` others. Those of a cluster follow each other. */
uint32_t launch_workgroup_in_turn(const struct prepared_launch *prepared, uint32_t turn);
bool launch_shares_cluster(const struct prepared_launch *prepared, uint32_t one, uint32_t other);

/* Whether the hardware sets the register. Code with no descriptor may rely on any. */
bool launch_sets_register(const struct launch *launch, unsigned reg);

/* Gives the wave, which is zeroed or has been used, the registers that the hardware does. Workgroups count
 * along X first. */
void launch_start_wave(const struct prepared_launch *prepared, uint32_t workgroup, unsigned index,
                       struct wave *wave);
