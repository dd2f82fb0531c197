/* The faults between the waves of a workgroup, and between a wave's copies and its other accesses to LDS. */
#pragma once

#include "sim/check/order/workgroup/slice.h"

struct workgroup_question {
    bool meets_at_barriers; /* The waves wait for each other at barriers for all, and in no other way. */
    bool has_copies, has_split_barrier;
};

/* A set of struct order_fault, or NULL. Clears `is_complete` if there were too many states to follow. */
GHashTable *find_workgroup_faults(const struct slice *slice, struct workgroup_question question,
                                  bool *is_complete);
