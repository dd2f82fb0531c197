/* The one form that algebra.c keeps sums in: multiples of values by rising id, and then a constant. */
#pragma once

#include "sim/check/values/value.h"

/* A longer sum is left as it was written. */
enum { MAX_SUM_PARTS = 8 };

struct value_sum {
    uint32_t constant, count;
    struct sum_part {
        const struct value *value;
        uint32_t factor;
    } parts[2 * MAX_SUM_PARTS];
};

/* Adds `factor` times the value. A zeroed sum has room for two. */
void sum_add(struct value_sum *sum, const struct value *value, uint32_t factor);
const struct value *sum_value(struct value_store *store, const struct value_sum *sum);
