/* Reads an AMDGPU ELF file, linked or not. */
#pragma once

#include "isa/binary/sweep.h"

/* NULL after adding a problem. The program may have no statements, and keeps nothing of `bytes` unless the
 * options lend it. */
struct program *code_object_read(const struct reading *reading, struct span bytes);

/* Relocates the image, and fills an empty program for its target. False after adding a problem. */
bool code_object_decode(const struct reading *reading, struct image *image, enum lanes lanes,
                        struct program *program);
