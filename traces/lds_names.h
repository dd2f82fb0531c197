/* Compilers leave no symbol for a variable in LDS, so its name is read from the source. */
#pragma once

#include "isa/program.h"

/* The variable that stands at the statement's line and column, if that file declares it `__shared__` or
 * `local`; otherwise NULL. The caller frees it. */
char *lds_variable_at(const struct program *program, uint32_t statement);
