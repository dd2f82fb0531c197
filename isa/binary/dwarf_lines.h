/* Source lines from a code object's DWARF. */
#pragma once

#include "isa/binary/image.h"

/* Sets the `origin` of each statement that a line table covers. A damaged table is left out. */
void dwarf_lines_attach(const struct image *image, struct program *program);
