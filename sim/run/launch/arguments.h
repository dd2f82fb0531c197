/* Lays out what a kernel finds in memory when it starts: its arguments, its buffers and its dispatch packet.
 */
#pragma once

#include "isa/metadata.h"
#include "sim/run/memory/memory.h"
#include "sim/run/run.h"

#define KERNARG_ADDRESS (2 * REGION_REACH)
#define PACKET_ADDRESS (4 * REGION_REACH)
#define QUEUE_ADDRESS (6 * REGION_REACH)

struct launch_layout {
    struct memory *memory;
    uint32_t lds_allocated; /* What a workgroup takes of its WGP's. */
    uint32_t lds_limit;     /* What it may address. */
    bool values_assumed;    /* The kernel takes numbers, and none were given. */
};

/* The launch's grid and block must be complete. `metadata` may be NULL. False, with a problem, if the
 * arguments are not those that the kernel takes. */
bool arguments_lay_out(const struct launch *launch, const struct kernel_metadata *metadata,
                       struct launch_layout *layout, struct problems *problems);
