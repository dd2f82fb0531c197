/* AMD's own assembler leaves some unused fields at zero, where LLVM decodes only the value that it writes. */
#pragma once

#include "isa/target.h"

/* Gives those fields LLVM's values in the instruction that `bytes` start with. */
void unused_bits_normalise(const struct target *target, uint8_t *bytes, size_t size);
