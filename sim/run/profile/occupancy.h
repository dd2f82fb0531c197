/* How many waves a SIMD can hold of a launch, and why no more. */
#pragma once

#include <stdint.h>

struct dispatcher;

enum occupancy_limit {
    LIMITED_BY_WAVE_SLOTS, /* Nothing that the kernel could change. */
    LIMITED_BY_VGPRS,
    LIMITED_BY_LDS,
    LIMITED_BY_BARRIERS,
    LIMITED_BY_WORKGROUP_SIZE,
    LIMITED_BY_GRID,
};

struct launch_occupancy {
    double most; /* Waves for each of the GPU's SIMDs. */
    enum occupancy_limit limit;
    /* Under LIMITED_BY_VGPRS or LIMITED_BY_LDS: how much of that the kernel has, and how much would let one
     * more workgroup in. */
    uint32_t used, enough;
    uint32_t wgps;       /* That get any work. */
    uint32_t workgroups; /* That start at once. */
};

struct launch_occupancy occupancy_of(const struct dispatcher *dispatcher);
/* How many of the launch's workgroups a WGP holds at once. */
unsigned workgroups_per_wgp(const struct dispatcher *dispatcher);
