/* Words for the scoreboard's hazards. */
#pragma once

#include "sim/scoreboard.h"
#include "traces/finding.h"

const struct rule *hazard_rule(const struct hazard *hazard);

/* Adds a note on how control gets from a hazard's cause to its statement. */
typedef void (*path_describer)(struct finding *finding, const struct hazard *hazard, void *context);

/* Appends one finding for each cause among `hazards`, which it sorts. Repeats are harmless. `describe_path`
 * may be NULL. */
void hazard_findings(const struct program *program, const struct counter_rules *rules, GArray *hazards,
                     path_describer describe_path, void *context, GPtrArray *findings);
