/* Which conflicts are faults, and which of those have causes of their own. */
#pragma once

#include "sim/run/races/conflicts.h"
#include "traces/timeline/recorder.h"

/* Appends one finding for each cause. The recorder may be NULL. */
void conflicts_report(const struct conflicts *conflicts, const struct memory *memory,
                      struct recorder *recorder, GPtrArray *findings);
