/* What to insert to mend a finding. */
#pragma once

#include "isa/waits.h"
#include "traces/finding.h"

/* Lists them for a message, each in backticks. The caller frees it. */
char *quote_instructions(char **lines);

/* With no note. `code` has one instruction a line. */
void finding_set_mend(struct finding *finding, const struct program *program, uint32_t statement,
                      bool follows, const char *code);
/* Adds a note to insert `code`, one instruction a line, "before" or "after" the statement, and keeps it as
 * the finding's `mend`. */
void finding_suggest(struct finding *finding, const struct program *program, uint32_t statement,
                     const char *where, const char *code);
void finding_suggest_wait(struct finding *finding, const struct program *program, uint32_t statement,
                          const struct wait *wait);
