/* What each move does to memory. */
#pragma once

#include "sim/litmus/model/moves.h"

/* Makes the successor of `state` under one of its moves current. False after a setback. */
bool model_step(struct model *model, const uint32_t *state, struct move move);
