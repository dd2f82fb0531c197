/* Waits that are stronger than any register or rule needs. Each is judged with all the others left as they
 * are. */
#pragma once

#include "sim/check/inspection.h"
#include "sim/scoreboard.h"

struct slack *slack_new(struct inspection *inspection);
/* Call before the scoreboard steps over a wait instruction. */
void slack_observe(struct slack *slack, const struct scoreboard *board, uint32_t statement);
/* Reports, and frees. */
void slack_finish(struct slack *slack);
