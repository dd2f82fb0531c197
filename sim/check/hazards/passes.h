/* The passes of check_hazards. Each does nothing on a target that does not have its hazards. */
#pragma once

#include "sim/check/footprints.h"

void check_wait_states(struct inspection *inspection);
void check_allocation(struct inspection *inspection);
void check_unwritten_values(struct inspection *inspection);
void check_sgpr_hazards(struct inspection *inspection);
void check_gfx9_hazards(struct inspection *inspection);
void check_gfx10_hazards(struct inspection *inspection);
void check_transcendental_uses(struct inspection *inspection);
void check_partial_forwarding(struct inspection *inspection);
void check_parameter_loads(struct inspection *inspection);
void check_gfx125x_hazards(struct inspection *inspection);
