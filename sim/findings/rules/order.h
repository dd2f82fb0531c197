/* Rules about the order of memory that can be judged without running the code. */
#pragma once

#include "traces/finding.h"

extern const struct rule rule_barrier_lds_store, rule_barrier_lds_read, rule_barrier_global_store,
    rule_barrier_invalidate, rule_barrier_pairing, rule_missing_barrier, rule_lds_copy,
    rule_release_write_back, rule_acquire_invalidate, rule_acquire_early, rule_cached_poll,
    rule_dealloc_scratch, rule_soft_fence;
extern const struct rule *const order_rules[];
