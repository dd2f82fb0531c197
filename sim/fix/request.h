#pragma once

#include "isa/input.h"
#include "sim/findings/policy.h"

struct fix_request {
    const char *path;
    GBytes *bytes; /* The file as it is stored. */
    const struct input_options *input;
    const struct policy *policy; /* What it allows is not mended. */
    bool precise_memory;
    bool force_zero; /* A full wait before every instruction. */
    /* If set, it runs a program, which it takes over, and gives the findings. NULL if it cannot be run. */
    GPtrArray *(*run)(struct program *program, void *context);
    void *context;
};
