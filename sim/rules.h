/* Every rule that a finding can name. */
#pragma once

#include "traces/finding.h"

/* Rules that all engines share. */
extern const struct rule rule_missing_wait, rule_disputed_order, rule_sys_store, rule_undecided;

/* Each engine lists its own, ending with NULL. */
extern const struct rule *const check_rules[];
extern const struct rule *const run_rules[];
extern const struct rule *const litmus_rules[];

/* All of them by index; NULL past the last. */
const struct rule *rule_at(unsigned index);
const struct rule *rule_find(struct span name);
/* Why `name` was not found, with a suggestion. The caller frees it. */
char *rule_complaint(struct span name);
