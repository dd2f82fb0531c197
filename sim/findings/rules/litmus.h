/* Rules about a litmus test as a whole. */
#pragma once

#include "traces/finding.h"

extern const struct rule rule_data_race, rule_possible_hang, rule_stray_access;
extern const struct rule *const litmus_rules[];
