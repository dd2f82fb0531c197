/* Names a place in memory, by its variable where that is known. */
#pragma once

#include "isa/program.h"
#include "sim/run/memory/memory.h"

/* "byte 4 of the variable `total`", "`tile` (LDS offset 16)", or failing those what space_describe gives.
 * `statement` is one that accesses it. The caller frees it. */
char *location_describe(const struct program *program, uint32_t statement, const struct memory *memory,
                        enum space space, uint64_t address);
