/* A counter in terms of a loop's trips is `step * trips + start`. Where the step is a multiple of a divisor,
 * so is the quotient's, and the remainder is the same on every trip. That takes one assumption: the counter
 * stays below 2^28. */
#pragma once

#include "sim/check/values/value.h"

/* The result of a high product or a right shift of such a counter, if that is one too; else NULL. */
const struct value *trips_divided(struct value_store *store, enum value_kind kind,
                                  const struct value *counter, uint32_t operand);

/* How much the value grows with each of `trips`. 0 if it is no sum of which that is a part. */
uint32_t trips_step(const struct value *value, const struct value *trips);
