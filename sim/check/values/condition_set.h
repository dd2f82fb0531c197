/* Conditions on values, all of which hold. conditions.h makes them. */
#pragma once

#include "sim/check/values/algebra.h"

struct value_condition {
    const struct value *value;
    struct numbers allowed;
    struct numbers known; /* What the whole set leaves of that. */
};

/* Made only once, so equal sets are the same pointer. */
struct conditions {
    uint32_t id, count;
    uint32_t site;   /* The greatest of its values'. */
    uint64_t values; /* A bit for each, which others share: a quick way to see that one is missing. */
    struct value_condition all[];
};
