/* What a value comes to when its leaves are given. */
#pragma once

#include "sim/check/values/value.h"

struct leaf_numbers {
    /* False if the leaf has no number. */
    bool (*get)(const void *context, const struct value *leaf, unsigned lane, uint32_t *number);
    const void *context;
};

/* False if a leaf has none, or it is a test of floats. Fails the test if any part is outside its own
 * `numbers`. */
bool evaluate(const struct value *value, const struct leaf_numbers *leaves, unsigned lane, uint32_t *number);
