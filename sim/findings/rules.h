/* Every rule that a finding can name. Each topic lists its own, ending with NULL. A test runs every example.
 */
#pragma once

#include "sim/findings/rules/counters.h"
#include "sim/findings/rules/exec.h"
#include "sim/findings/rules/hazards.h"
#include "sim/findings/rules/litmus.h"
#include "sim/findings/rules/optional.h"
#include "sim/findings/rules/order.h"
#include "sim/findings/rules/run.h"

/* All of them by index; NULL past the last. */
const struct rule *rule_at(unsigned index);
const struct rule *rule_find(struct span name);
/* Why `name` was not found, with a suggestion. The caller frees it. */
char *rule_complaint(struct span name);
