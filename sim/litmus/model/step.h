/* What each move does to memory. */
#pragma once

#include "sim/litmus/model/moves.h"

/* Makes the initial state current. False after an obstacle. */
bool model_start(struct model *model);
/* Makes the successor of `state` under one of its moves current. False after an obstacle. */
bool model_step(struct model *model, const uint32_t *state, struct move move);
/* The same, from the current state. */
bool model_step_on(struct model *model, struct move move);
