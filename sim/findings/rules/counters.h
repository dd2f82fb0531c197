/* Rules of the wait counters, which every engine applies. */
#pragma once

#include "traces/finding.h"

extern const struct rule rule_missing_wait, rule_disputed_order, rule_sys_store, rule_undecided;
extern const struct rule *const counters_rules[];
