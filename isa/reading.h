/* What every reader of one input is given. */
#pragma once

#include "base/problem.h"
#include "isa/program.h"
#include "isa/text/assembly.h"

/* Zeroed options are the defaults. */
struct input_options {
    /* For input that names none; NULL means the default. It also selects among a container's code objects. */
    const struct target *target;
    const char *const *include_folders; /* Ends with NULL; may be NULL. */
    const struct definition *definitions;
    unsigned definition_count;
    const char *llvm;                /* LLVM's folder or library; NULL to search for one. */
    bool wave64;                     /* For code that has no descriptor to say. */
    struct disassembly_cache *cache; /* To share between inputs; may be NULL. */
};

struct reading {
    const char *path;
    const char *member; /* The part of a container that is being read, or NULL. */
    const struct input_options *options;
    struct problems *problems;
};

/* Adds a problem that names the member. Returns false. */
G_GNUC_PRINTF(2, 3) bool reading_fail(const struct reading *reading, const char *format, ...);

/* An empty program. A NULL target means that the input names none. */
struct program *reading_new_program(const struct reading *reading, const struct target *target);

/* Whether code that shows no wave size has 64 lanes. */
bool reading_assumes_wave64(const struct reading *reading, const struct target *target);
