/* Finds the routines that a function can reach. */
#pragma once

#include "sim/check/flow/graph.h"

/* Sets the inspection's `body`, and reports the transfers that could not be resolved. */
void routines_build(struct inspection *inspection);
void routines_free(struct inspection *inspection);
