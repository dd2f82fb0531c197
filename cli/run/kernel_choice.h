/* Which of a file's kernels the user means. */
#pragma once

#include "isa/program.h"

/* `name` may be NULL. Prints why and returns NULL unless just one kernel fits. */
const struct function *kernel_choose(const struct program *program, const char *name);
/* One a line, by names that choose them. */
void kernels_print(const struct program *program);
