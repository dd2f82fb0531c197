/* Sets of conditions on values, all of which hold. A set that is found to contradict itself is NULL. */
#pragma once

#include "sim/check/values/condition_set.h"

/* Owns its sets. */
struct condition_store *condition_store_new(struct value_store *values);
void condition_store_free(struct condition_store *store);

const struct conditions *conditions_none(struct condition_store *store);

/* NULL only if the tests cannot all hold. */
const struct conditions *conditions_of(struct condition_store *store, const struct value *const *tests,
                                       unsigned count);

/* Gives a value's stand-in, or NULL to give up the conditions on it. */
typedef const struct value *(*value_rewriter)(void *context, const struct value *value);
/* Rewrites the values whose site is at least `site`, and adds that `test`, which may be NULL, holds. */
const struct conditions *conditions_change(struct condition_store *store, const struct conditions *set,
                                           uint32_t site, value_rewriter rewrite, void *context,
                                           const struct value *test);

/* May be false although it is so. */
bool conditions_imply(const struct conditions *set, const struct conditions *consequence);
/* How many of the conditions of each the other does not imply. */
unsigned conditions_distance(const struct conditions *a, const struct conditions *b);

/* The set that holds just where one of the two does, as after the arms of a branch. NULL if none is found. */
const struct conditions *conditions_either(struct condition_store *store, const struct conditions *a,
                                           const struct conditions *b);
/* A set that both imply. With `widen`, a bound that has moved since `old` is moved on to the next that is
 * likely to hold, so that loops come to rest. */
const struct conditions *conditions_cover(struct condition_store *store, const struct conditions *old,
                                          const struct conditions *recent, bool widen);
