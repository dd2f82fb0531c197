/* A loop that ends when its counter reaches a bound leaves the bound a small distance from the counter. That
 * gives the bound's low bits, which code after an unrolled loop tests to find the buffer that comes next. */
#pragma once

#include "sim/check/values/condition_set.h"

/* What the conditions leave of `bound`, in terms of other values: the least that it can be, and how much
 * more. NULL if they do not hold it that closely. */
const struct value *bound_pinned(struct value_store *store, const struct conditions *set,
                                 const struct value *bound, uint32_t *slack);

/* Whether a condition fails once some bound is put in such terms. */
bool bounds_contradict(struct value_store *store, const struct conditions *set);
