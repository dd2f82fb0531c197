/* A loop that is unrolled with an exit after each copy is often followed by a test of its count's low bits,
 * which picks the code for the buffer that comes next. Which way that goes follows from the exit taken. On
 * the first trips the tests passed show it; later trips are taken to go as two such trips did. */
#pragma once

#include "sim/check/order/workgroup/steps.h"

/* The ways that a test can come out. */
enum { MAY_FAIL = 1, MAY_HOLD = 2 };

/* How a remainder test came out on the trips that decided it. */
struct remainder_record {
    uint32_t exit, test; /* Statements. */
    unsigned outcomes, trips;
    const struct value *last_exit_test; /* Tells one trip from another. */
};

/* Whether the group is about to make such a test, so that its state must not be merged with another. */
bool awaits_remainder_test(const struct inspection *inspection, const struct wave_group *group);

/* By the facts of the group, and for a remainder by the `records` so far, which it adds to. */
unsigned branch_outcomes(const struct stepper *stepper, GArray *records, struct shared_fork fork,
                         const struct wave_group *group, const struct value *test);
