/* Finds the routines that a function can reach. */
#pragma once

#include "sim/check/flow/graph.h"

/* Sets the inspection's `body`, in place of any before, by what is known so far of where computed transfers
 * go. Returns whether there are any of those. */
bool routines_build(struct inspection *inspection);
/* Reports the transfers that could not be followed. */
void routines_report(struct inspection *inspection);
void routines_free(struct inspection *inspection);
