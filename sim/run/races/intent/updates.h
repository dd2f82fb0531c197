/* Tells `*word += x` from a load and a store that have nothing to do with each other. */
#pragma once

#include "sim/run/machine/code.h"

/* Whether the store writes a sum or the like of what the load read, going by the code between them. */
bool stores_update_of(const struct code *code, uint32_t load, uint32_t store);
