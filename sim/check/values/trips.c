#include "sim/check/values/trips.h"

#include "sim/check/values/sums.h"

#include <glib.h>

enum { GREATEST_COUNT = 1 << 28 };

const struct value *trips_divided(struct value_store *store, enum value_kind kind,
                                  const struct value *counter, uint32_t operand)
{
    struct value_sum sum = {0};
    sum_add(&sum, counter, 1);
    uint64_t step = sum.parts->factor, start = sum.constant;
    if (sum.count != 1 || sum.parts->value->kind != VALUE_TRIPS || !step ||
        MAX(step, start) >= GREATEST_COUNT)
        return NULL;
    /* Each is a product by a fraction of 2^32. What the step leaves over must never add up to a whole. */
    uint64_t factor = kind == VALUE_MULTIPLY_HIGH ? operand : UINT64_C(1) << (32 - operand % 32);
    uint64_t left_over = GREATEST_COUNT / step * (uint32_t)(step * factor) + (uint32_t)(start * factor);
    sum.parts->factor = step * factor >> 32;
    sum.constant = start * factor >> 32;
    return left_over >> 32 ? NULL : sum_value(store, &sum);
}

uint32_t trips_step(const struct value *value, const struct value *trips)
{
    struct value_sum sum = {0};
    sum_add(&sum, value, 1);
    for (const struct sum_part *part = sum.parts; part < sum.parts + sum.count; part++)
        if (part->value == trips)
            return part->factor;
    return 0;
}
