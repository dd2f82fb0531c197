/* Finds a function's routines, following the jumps and calls whose addresses are computed. */
#pragma once

#include "sim/check/inspection.h"

/* Sets the inspection's routines, and reports the transfers that could not be followed. False
 * if some go into the middle of a block, or to a function that was not known to be a subroutine: those
 * statements are appended to `leaders`, unless that is NULL. */
bool jumps_follow(struct inspection *inspection, GArray *leaders);
