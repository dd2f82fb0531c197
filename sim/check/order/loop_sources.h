/* What each statement of a short loop computes from, within the loop. Most loops with a load in them are
 * asked, so this looks at nothing outside the loop, and at no value. */
#pragma once

#include "sim/check/inspection.h"

enum { LONGEST_POLLING_LOOP = 160 };

enum loop_source {
    FROM_THIS_TRIP = 1 << 0, /* Something that may be different on the next. */
    FROM_THE_LOAD = 1 << 1,
    FROM_PROGRESS = 1 << 2, /* One operand varies, and owes nothing to the load. */
};

struct loop_question {
    uint32_t first, end, load; /* Statements. */
    bool spills;               /* The loop stores to its stack, so what it reloads may change. */
    const GArray *elsewhere; /* The uint32_t statements of the loop that stand outside that text, or NULL. */
};

/* Gives a set of enum loop_source for each statement from `first` on. */
void loop_sources_find(struct inspection *inspection, const struct loop_question *question,
                       uint8_t sources[LONGEST_POLLING_LOOP]);

/* Whether the access is to the wave's own stack. */
bool is_spill_or_reload(struct inspection *inspection, uint32_t statement);
