/* Which accesses must not meet. */
#pragma once

#include "sim/check/order/workgroup/guards.h"
#include "sim/check/order/workgroup/state.h"

struct conflict_search {
    const struct inspection *inspection;
    GHashTable *faults;
    bool finds_races;
    struct work_items *items;
    struct condition_store *conditions;
    struct known_misses misses;
};

/* Adds the faults of an access against what its group has in flight, and against what is exposed to it. */
void find_conflicts(struct conflict_search *search, const struct wave_group *group,
                    const struct tracked_access *access);
