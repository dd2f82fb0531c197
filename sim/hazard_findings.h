/* Words for the scoreboard's hazards. */
#pragma once

#include "sim/scoreboard.h"
#include "traces/finding.h"

/* Adds a note on how control gets from a hazard's cause to its statement. */
typedef void (*path_describer)(struct finding *finding, const struct hazard *hazard, void *context);

/* Appends one finding for each cause among `hazards`, which it sorts. Repeats are harmless. `describe_path`
 * may be NULL. */
void hazard_findings(const struct program *program, const struct counter_rules *rules, GArray *hazards,
                     path_describer describe_path, void *context, GPtrArray *findings);

/* Notes that say which instructions to insert before `statement`. The first call also sets the finding's
 * `mend`. */
void finding_suggest_wait(struct finding *finding, const struct program *program, uint32_t statement,
                          const struct wait *wait);
