/* Reads assembly that takes LLVM's assembler: macros, conditions, includes, words of code, numeric distances.
 */
#pragma once

#include "isa/reading.h"

/* NULL after adding a problem. Statements have real addresses, and point at the user's own lines. */
struct program *expansion_read(const struct reading *reading, const struct assembly *assembly);
