/* Which memory an access can reach, by where its address comes from. */
#pragma once

#include "sim/check/inspection.h"

enum memory_reach { REACHES_GLOBAL = 1, REACHES_LDS = 2, REACHES_SCRATCH = 4 };

/* A set of enum memory_reach, for any memory instruction. A buffer access through the scratch descriptor is
 * REACHES_SCRATCH alone, and a flat access through a kernel argument REACHES_GLOBAL alone. */
unsigned memory_reached(struct inspection *inspection, uint32_t statement);
