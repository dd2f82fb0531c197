/* The registers that a kernel's descriptor gives it, and the most that a workgroup can have. */
#pragma once

#include "isa/program.h"

enum { MAX_WORKGROUP_SIZE = 1024, MAX_WORKGROUP_LDS_OF_ANY = 320 << 10 };

/* The LDS that any chip of the target has for one workgroup or more. */
static inline uint32_t largest_lds(const struct target *target)
{
    return target->family == FAMILY_GFX125X   ? MAX_WORKGROUP_LDS_OF_ANY
           : target->features & TARGET_GFX942 ? 160 << 10
                                              : 128 << 10;
}

/* How many of a register file a wave has. */
struct register_limit {
    unsigned asked;   /* As the descriptor encodes it. */
    unsigned granted; /* The most that any chip of the target rounds that up to. */
};

struct register_allocation {
    struct register_limit sgprs, vgprs, agprs;
    unsigned set_sgprs, set_vgprs; /* The first so many hold something at the launch. */
};

struct register_allocation allocation_of(const struct target *target, const struct function *kernel);
