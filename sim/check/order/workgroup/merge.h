/* Makes one state, or one group of waves, stand for two. */
#pragma once

#include "sim/check/order/workgroup/facts.h"
#include "sim/check/order/workgroup/work_items.h"

struct merger {
    struct work_items *items;
    struct condition_store *conditions;
    uint32_t last_site; /* Every new leaf gets a site of its own, which tells when it was made. */
};

/* Of a sorted state, the groups that are at the same place. */
void merge_groups(struct merger *merger, struct workgroup_state *state);

/* For states with the same waves at the same places. */
void merge_states(struct merger *merger, struct workgroup_state *into, const struct workgroup_state *from);

/* The same where a loop comes round, which it first did at `first_site`. Returns whether `into` changed,
 * which it does only so often. */
bool widen_state(struct merger *merger, struct workgroup_state *into, const struct workgroup_state *from,
                 uint32_t first_site);
