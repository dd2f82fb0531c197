/* Goes through a code object's code from symbol to symbol, and tells instructions from padding and data. */
#pragma once

#include "isa/binary/image.h"
#include "isa/disassembly/decoder.h"

/* What the lanes of code with no descriptor are known to be. */
enum lanes { LANES_UNKNOWN, LANES_32, LANES_64 };

/* Fills the program from `sections`, which are in order of address. Returns whether code with no descriptor
 * was taken for wave64. */
bool sweep_code(const struct image *image, const GPtrArray *sections, struct word_decoder *decoder,
                enum lanes lanes, bool assumes_wave64, struct program *program);
