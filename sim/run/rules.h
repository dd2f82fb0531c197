/* The rules that only an execution can break. */
#pragma once

#include "sim/rules.h"

extern const struct rule rule_lds_race, rule_global_race, rule_stale_read, rule_narrow_scope;
extern const struct rule rule_barrier_deadlock, rule_endless_loop, rule_out_of_bounds, rule_trap;
