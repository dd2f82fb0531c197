/* How long a matrix instruction keeps its unit busy. */
#pragma once

#include "isa/instruction.h"
#include "isa/target.h"

/* An MFMA's passes of four cycles, or on gfx125x a WMMA's cycles: a power of two up to 32. Otherwise 0. */
struct matrix_passes {
    uint8_t most, least; /* They differ where the steppings of a chip do. */
};

struct matrix_passes matrix_passes_of(const struct target *target, const struct instruction *instruction);
