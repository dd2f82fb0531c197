/* What every reader of one input is given. */
#pragma once

#include "isa/input.h"
#include "isa/object/llvm.h"

struct reading {
    const char *path;
    const char *member; /* The part of a container that is being read, or NULL. */
    const struct input_options *options;
    struct problems *problems;
};

/* Adds a problem that names the member. Returns false. */
G_GNUC_PRINTF(2, 3) bool reading_fail(const struct reading *reading, const char *format, ...);

/* NULL after adding a problem. */
const struct llvm *reading_llvm(const struct reading *reading);

/* An empty program. A NULL target means that the input names none. */
struct program *reading_new_program(const struct reading *reading, const struct target *target);

/* Whether code that shows no wave size has 64 lanes. */
bool reading_assumes_wave64(const struct reading *reading, const struct target *target);
