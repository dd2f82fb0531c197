/* Reads plain assembly, as compilers print it and people type it. Needs no LLVM. */
#pragma once

#include "base/problem.h"
#include "isa/program.h"
#include "isa/text/assembly.h"

/* NULL if there were problems, or if `needs->what` was set. With a NULL `needs`, that too is a problem.
 * A program with no statements is returned like any other. */
struct program *assembly_read(const struct assembly *assembly, struct needs_assembler *needs,
                              struct problems *problems);
