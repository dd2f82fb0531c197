/* Finds a clang, and the headers and device libraries that kernels are compiled against. */
#pragma once

#include "isa/reading.h"

/* Each is NULL if it was not found. */
struct toolchain {
    char *clang;
    char *hip_root;     /* Has include/hip/hip_runtime.h. */
    char *rocm_bitcode; /* The folder of ROCm's device libraries. */
    char *libclc;       /* Its file for AMD GPUs. */
};

struct toolchain toolchain_find(const struct input_options *options, const struct target *target);
void toolchain_clear(struct toolchain *toolchain);
