/* Which accesses must not meet. */
#pragma once

#include "sim/check/order/workgroup/state.h"

/* Adds the faults of an access against what its group has in flight, and against what is exposed to it. */
void find_conflicts(GHashTable *faults, const struct inspection *inspection, const struct wave_group *group,
                    const struct tracked_access *access, bool finds_races);
