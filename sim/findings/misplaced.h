/* Loads that may stand in the wrong place.
 *
 * Hand-scheduled code reloads a register just after its last use. If the reload has slipped before that use,
 * the use lacks a wait. But it needs the old value, which it gets as long as the load is slow, and a wait
 * would make it always wrong. The sign of this is that the old value was loaded and never read. */
#pragma once

#include "traces/finding.h"

/* Zeroed but for `program`, it is ready. It keeps what it learns of one function at a time. */
struct load_tracer {
    const struct program *program;
    const struct function *function;
    GArray *branches; /* By target. */
    bool *is_suspect; /* From the function's first statement: a load that a glance back does not clear. */
};

void load_tracer_clear(struct load_tracer *tracer);

/* If `use` reads a result of `load`, and that load overwrites a loaded value of which nothing has been read:
 * the earlier load. Otherwise NO_STATEMENT. */
uint32_t load_overwritten_unread(struct load_tracer *tracer, uint32_t load, uint32_t use);
/* The first use that follows the statement closely, if that is so of the two. Otherwise NO_STATEMENT. */
uint32_t load_close_use_if_misplaced(struct load_tracer *tracer, uint32_t load);
/* Says so in notes, in place of advice to wait. It must be so of the finding's statement. */
void finding_note_misplaced(struct finding *finding, struct load_tracer *tracer, uint32_t load);
