/* Rules that apply only when an option asks for them. */
#pragma once

#include "traces/finding.h"

extern const struct rule rule_precise_memory, rule_slack;
extern const struct rule *const optional_rules[];
