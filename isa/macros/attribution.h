/* Points the statements of an assembled object back at the lines that they came from. */
#pragma once

#include "isa/binary/image.h"
#include "isa/macros/source_lines.h"

/* What a macro lays down belongs to the line that calls it, and has the line in the macro as its origin.
 * Soft fences, which have no bytes, are put back in their places. */
void attribute_statements(struct program *program, const struct image *image,
                          const struct source_lines *source);
