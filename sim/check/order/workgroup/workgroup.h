/* The faults between the waves of a workgroup, and between a wave's copies and its other accesses to LDS. */
#pragma once

#include "sim/check/order/workgroup/slice.h"

/* A set of struct order_fault; NULL if there were too many states to follow. `meets_at_barriers` is whether
 * the waves wait for each other at barriers for all, and in no other way. */
GHashTable *find_workgroup_faults(const struct slice *slice, bool meets_at_barriers, bool has_copies);
