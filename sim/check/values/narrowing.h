/* Finds contradictions: what is required of a value narrows its operands, and they narrow whatever is made of
 * them, round after round. It may miss a contradiction, and never finds one that is not there. */
#pragma once

#include "sim/check/values/algebra.h"

struct narrowing *narrowing_new(struct value_store *store);
void narrowing_free(struct narrowing *narrowing);

/* Forgets all that was required. */
void narrowing_start(struct narrowing *narrowing);
/* False on a contradiction. */
bool narrowing_require(struct narrowing *narrowing, const struct value *value, struct numbers allowed);
/* Ends a round. Whether it is worth requiring everything again. */
bool narrowing_goes_on(struct narrowing *narrowing);
struct numbers narrowing_numbers(struct narrowing *narrowing, const struct value *value);
