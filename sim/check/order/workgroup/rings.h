/* A ring whose buffer is a remainder or some bits of a counter comes round in its addresses, but never in its
 * registers. So two states that are a whole turn apart become one in which each counter is its start plus its
 * step times one leaf, the trips. That state covers the one that it leads to, a turn later. */
#pragma once

#include "sim/check/order/workgroup/state.h"

/* Whether a merge should put the counters in terms of new trips. */
bool ring_has_turned(const struct workgroup_state *before, const struct workgroup_state *after, bool is_loop);

/* A copy of `after` whose trips are counted as those of `before` are, if it is whole turns later; else NULL.
 */
struct workgroup_state *ring_turn_back(struct value_store *store, const struct workgroup_state *before,
                                       const struct workgroup_state *after);
