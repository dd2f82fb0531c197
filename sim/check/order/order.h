/* Waits that protect memory and not registers: at barriers, copies to and from LDS, releases and acquires.
 *
 * This rides on the pass over the counters, which knows no addresses. Where that shows that an address or the
 * pairing of barriers could matter, the waves of a workgroup are followed together (workgroup/walk.h). */
#pragma once

#include "sim/check/inspection.h"
#include "sim/scoreboard.h"

struct order_check *order_new(struct inspection *inspection);

/* Call before the scoreboard steps over a statement that is not arithmetic. Returns the tag to issue it
 * under. */
unsigned order_observe(struct order_check *order, const struct scoreboard *board, uint32_t statement,
                       unsigned tag);

/* Reports, as if each struct hazard of the pass were mended, and frees. */
void order_finish(struct order_check *order, const GArray *hazards);
