/* A loop that is unrolled with an exit after each copy is often followed by a test of its count's low bits,
 * which picks the code for the buffer that comes next. Which way that goes follows from the exit taken. */
#pragma once

#include "sim/check/order/workgroup/steps.h"

/* Whether the group is about to make such a test, so that its state must not be merged with another. */
bool awaits_remainder_test(const struct inspection *inspection, const struct wave_group *group);

/* Gives each count that the test has just settled its value, which outlasts the group's facts. */
void settle_counts(const struct stepper *stepper, struct wave_group *group, const struct value *test);
