/* Reads text of any kind, for each target that is wanted. */
#pragma once

#include "isa/reading.h"

/* Takes ownership of the program. Returns false to stop the reading. */
typedef bool (*program_taker)(const struct reading *reading, struct program *program, void *context);

void text_read(const struct reading *reading, GBytes *bytes, program_taker take, void *context);
