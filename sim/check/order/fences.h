/* Whether the code at a soft fence achieves it. */
#pragma once

#include "sim/check/inspection.h"
#include "sim/scoreboard.h"

/* Call before the scoreboard steps over a statement that is not arithmetic. */
void fences_observe(struct inspection *inspection, const struct scoreboard *board, uint32_t statement);
