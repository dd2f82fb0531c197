/* Rules about what lies between launches and after them. */
#pragma once

#include "traces/finding.h"

extern const struct rule rule_stream_race, rule_use_after_free, rule_unwritten_copy, rule_refused_launch,
    rule_wrong_result;
extern const struct rule *const exec_rules[];
