/* Reads plain assembly, as compilers print it and people type it. Needs no LLVM. */
#pragma once

#include "base/problem.h"
#include "isa/program.h"

/* A name that the text may use as a number. */
struct definition {
    const char *name;
    int64_t value;
};

struct assembly {
    const char *path;
    GBytes *text;                /* From text_decode. */
    struct span part;            /* The lines of `text` to read, if not all: a litmus file's code block. */
    const struct target *target; /* For text that names none. NULL means the default. */
    const struct definition *definitions;
    unsigned definition_count;
};

/* Why text has to go through LLVM's assembler. */
struct needs_assembler {
    uint32_t line;
    const char *what;            /* "a macro", "a numeric branch offset", ...; NULL if it does not. */
    const struct target *target; /* Named by the text, or NULL. */
};

/* NULL if there were problems, or if `needs->what` was set. With a NULL `needs`, that too is a problem.
 * A program with no statements is returned like any other. */
struct program *assembly_read(const struct assembly *assembly, struct needs_assembler *needs,
                              struct problems *problems);

/* The target that a directive in the text names; NULL if there is none, or it is not known. */
const struct target *assembly_named_target(struct span text);
