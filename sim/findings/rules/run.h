/* Rules that only an execution can break. */
#pragma once

#include "traces/finding.h"

extern const struct rule rule_lds_race, rule_global_race, rule_lane_race, rule_stale_read, rule_narrow_scope,
    rule_barrier_deadlock, rule_endless_loop, rule_out_of_bounds, rule_bad_access, rule_trap;
extern const struct rule *const run_rules[];
