/* The tests that a group of waves knows to hold. */
#pragma once

#include "sim/check/order/workgroup/state.h"
#include "sim/check/values/conditions.h"

/* The ways that a test can come out. */
enum { MAY_FAIL = 1, MAY_HOLD = 2 };

void facts_learn(struct wave_group *group, const struct value *test);
/* The test, and those facts that have to do with it. NULL if they cannot all hold. */
const struct conditions *facts_with(struct condition_store *conditions, const struct wave_group *group,
                                    const struct value *test);
unsigned facts_outcomes(struct condition_store *conditions, struct value_store *store,
                        const struct wave_group *group, const struct value *test);
/* Whether it can only hold. */
bool facts_imply(struct condition_store *conditions, struct value_store *store,
                 const struct wave_group *group, const struct value *test);
