/* Source lines from a code object's DWARF. */
#pragma once

#include "isa/program.h"

/* Sets the `origin` of each statement that a line table covers. A damaged table is left out. */
void dwarf_lines_attach(struct program *program, struct span code_object);
