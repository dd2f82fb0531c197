#include "sim/check/order/workgroup/guards.h"

#include "base/bits.h"

/* A test is a few dozen operations, whose parts may be shared many times over. */
enum { MOST_PARTS = 400 };

/* What the value is in one work-item, in terms that hold throughout its wave. */
static const struct value *value_for_item(struct work_items *items, const struct value *value, unsigned item,
                                          int *parts_left)
{
    unsigned lane_mask = (1U << items->wave_shift) - 1;
    uint64_t known = item < items->count ? table_entry(known_table(items, value), item) : UNKNOWN_ENTRY;
    if (known != UNKNOWN_ENTRY)
        return value_constant(items->store, known);
    if (value->variation != VARIES_BY_LANE)
        return value;
    bool is_opened = !value_is_leaf(value) && --*parts_left > 0;
    if (is_opened && value->kind != VALUE_IN_LANE) {
        const struct value *operands[3] = {0};
        for (unsigned i = 0; i < 3 && value->operands[i]; i++)
            operands[i] = value_for_item(items, value->operands[i], item, parts_left);
        return value_rebuild(items->store, value, operands);
    }
    const struct value *lane = is_opened ? value_for_item(items, value->operands[1], item, parts_left) : NULL;
    if (lane && value_is_constant(lane))
        return value_for_item(items, value->operands[0], (item & ~lane_mask) | (lane->number & lane_mask),
                              parts_left);
    return value_in_lane(items->store, value, value_constant(items->store, item & lane_mask));
}

static bool lanes_meet(const struct byte_reach *a, unsigned a_item, const struct byte_reach *b,
                       unsigned b_item)
{
    uint32_t a_start = table_entry(a->pattern->addresses, a_item) + a->offset,
             b_start = table_entry(b->pattern->addresses, b_item) + b->offset;
    return b_start - a_start < a->pattern->lane_size || a_start - b_start < b->pattern->lane_size;
}

bool guards_exclude(struct work_items *items, struct condition_store *conditions, const struct byte_reach *a,
                    const struct byte_reach *b, uint32_t waves)
{
    if (!a->guard || !b->guard || a->base != b->base || (a->base && a->base->variation == VARIES_BY_LANE) ||
        !a->pattern->addresses || !b->pattern->addresses ||
        ((a->pattern->vague_waves | b->pattern->vague_waves) & waves))
        return false;
    FOR_EACH_BIT(wave, waves) {
        unsigned first = wave << items->wave_shift,
                 end = MIN(first + (1U << items->wave_shift), items->count);
        for (unsigned i = first; i < end; i++)
            for (unsigned k = first; k < end; k++) {
                if (!lanes_meet(a, i, b, k))
                    continue;
                const struct value *both[] = {value_for_item(items, a->guard, i, &(int){MOST_PARTS}),
                                              value_for_item(items, b->guard, k, &(int){MOST_PARTS})};
                if (conditions_of(conditions, both, 2))
                    return false;
            }
    }
    return true;
}
