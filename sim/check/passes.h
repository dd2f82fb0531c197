/* The analyses that check_program runs over each function. */
#pragma once

#include "sim/check/inspection.h"

/* Everything that the wait counters decide: registers, and the order of memory. */
void check_counters(struct inspection *inspection);
void check_precise_memory(struct inspection *inspection);
void check_polling_loops(struct inspection *inspection);

/* Hazards inside the pipeline. */
void check_hazards(struct inspection *inspection);
