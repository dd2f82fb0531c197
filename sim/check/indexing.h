/* Registers that are chosen at run time. */
#pragma once

#include "sim/check/inspection.h"
#include "sim/claims.h"

/* For a statement that may index registers: gives the board's `index_offset`, and warns if the index is not
 * known and could reach a register that is in flight. */
uint32_t indexing_observe(struct inspection *inspection, const struct scoreboard *board, uint32_t statement);
