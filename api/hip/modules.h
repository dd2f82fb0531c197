/* Code objects, their kernels and their variables. */
#pragma once

#include "api/hip/runtime.h"
#include "isa/metadata.h"
#include "sim/run/machine/code.h"

struct hip_module;

/* What programs hold as a hipFunction_t. */
struct hip_kernel {
    struct hip_module *module;
    const struct program *program;
    const struct function *function;
    const struct kernel_metadata *metadata; /* May be NULL. */
    GBytes *code_object;
    struct code code;        /* Its `program` is NULL until the first launch. */
    char *key;               /* Its name in the journal, from then on. */
    uint64_t cycles_to_beat; /* For a launch's profile to take the place of the one that is in the journal. */
};

/* Loads the module that the compiler has registered a host function in. NULL after `fail`. */
struct hip_kernel *kernel_of_host_function(const void *function);
/* NULL, after `fail`, unless the handle is valid. */
struct hip_kernel *kernel_of_handle(struct hip_kernel *handle);
/* Where the device's copy of a registered variable is. */
enum hip_error symbol_find(const void *symbol, uint8_t **address, size_t *size);
