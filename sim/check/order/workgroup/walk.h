/* Follows all the waves of a workgroup together, on every path, from barrier to barrier.
 *
 * Waves stay in one group until a branch parts them. A branch on the wave's number splits the group exactly.
 * One on a value that all waves share makes two states, in each of which every wave goes the same way. On any
 * other, each wave may go either way, and is in both groups until they meet again. */
#pragma once

#include "sim/check/order/workgroup/steps.h"

struct walk_result {
    GHashTable
        *faults; /* Of struct order_fault; NULL if there were too many states, or a rough walk had any. */
    unsigned performed; /* With `finds_races`: how many of the tracked accesses some lane made. */
    int64_t work;
    bool parted;       /* `keeps_together` would have made a difference. */
    bool missed_shape; /* A value depended on a dimension that was not given. */
};

struct walk_result walk_workgroup(const struct slice *slice, const struct walk_options *options);
