/* Waits that protect memory and not registers: at barriers, copies into LDS, releases and acquires. */
#pragma once

#include "sim/check/inspection.h"
#include "sim/scoreboard.h"

struct order_check *order_new(struct inspection *inspection);

/* Call before the scoreboard steps over a statement that is not arithmetic. Returns the tag to issue it
 * under. */
unsigned order_observe(struct order_check *order, const struct scoreboard *board, uint32_t statement,
                       unsigned tag);

/* After a first run. If the verdict depends on LDS addresses, works them out and returns true: then run
 * again. */
bool order_learn_addresses(struct order_check *order);

/* Reports, and frees. */
void order_finish(struct order_check *order);
