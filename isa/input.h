/* The one way in for the files that users name. What a file holds is told from its content. */
#pragma once

#include "base/problem.h"
#include "isa/program.h"

struct input_options {
    const struct target *target; /* For input that names none. NULL means the default. */
};

/* Takes ownership of the program. Returns false to stop the reading. */
typedef bool (*program_visitor)(struct program *program, void *context);

/* Visits each program in `bytes`, in order. What cannot be read, or has no instructions, adds a problem. */
void input_read_bytes(const char *path, GBytes *bytes, const struct input_options *options,
                      program_visitor visit, void *context, struct problems *problems);
/* The same for a file, or standard input for "-". */
void input_read(const char *path, const struct input_options *options, program_visitor visit, void *context,
                struct problems *problems);
