/* Compiles the device code of an OpenCL C or HIP file with clang, optimised and with line tables. */
#pragma once

#include "isa/reading.h"

/* By its extension. */
bool compiler_takes(const char *path);

enum compiler_output { COMPILE_TO_OBJECT, COMPILE_TO_ASSEMBLY };

/* Of the file that `reading` names. NULL after adding a problem. */
GBytes *compiler_run(const struct reading *reading, const struct target *target, enum compiler_output output);
