/* The registers that a kernel's descriptor gives it. */
#pragma once

#include "isa/program.h"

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
