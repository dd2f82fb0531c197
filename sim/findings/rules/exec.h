/* Rules about what lies between a HIP program's launches. */
#pragma once

#include "traces/finding.h"

extern const struct rule rule_stream_race, rule_use_after_free, rule_unwritten_copy;
extern const struct rule *const exec_rules[];
