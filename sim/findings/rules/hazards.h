/* Rules about hazards inside the pipeline. */
#pragma once

#include "traces/finding.h"

extern const struct rule rule_sgpr_hazard, rule_vmem_scalar_write, rule_pipeline_hazard,
    rule_indexed_register, rule_wait_state, rule_disputed_wait_state, rule_xnack_clause, rule_unwritten_value,
    rule_unallocated_register;
extern const struct rule *const hazards_rules[];
