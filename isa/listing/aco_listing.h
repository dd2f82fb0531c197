/* Reads the shader dumps of Mesa's ACO compiler (RADV_DEBUG=asm or shaders). Their text can understate an
 * instruction's registers, so the words beside it are decoded. */
#pragma once

#include "isa/reading.h"

bool aco_listing_recognises(struct span text);

/* Each shader is a function. NULL after adding a problem. */
struct program *aco_listing_read(const struct reading *reading, GBytes *text);
