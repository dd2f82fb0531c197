/* A pipeline reads ahead on its last trip too. What it never looks at cannot be wrong. */
#pragma once

#include "sim/check/inspection.h"

/* Whether the result of the load is used on some paths, but on none that goes on from `statement`. */
bool is_unused_read_ahead(struct inspection *inspection, uint32_t load, uint32_t statement);
