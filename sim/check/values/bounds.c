#include "sim/check/values/bounds.h"

enum { MOST_SLACK = 4095 };

/* The least or the most that a comparison lets `side` be. NULL if it says nothing of that. */
static const struct value *limit_from(struct value_store *store, const struct value_condition *condition,
                                      const struct value *side, bool is_upper)
{
    const struct value *less = condition->value;
    if (less->kind != VALUE_LESS || !numbers_are_one(condition->allowed))
        return NULL;
    bool holds = condition->allowed.ones;
    if (less->operands[holds != is_upper] != side)
        return NULL;
    return value_with(store, VALUE_ADD, less->operands[holds == is_upper], !holds ? 0 : is_upper ? -1 : 1);
}

static const struct value *between_limits(struct value_store *store, const struct conditions *set,
                                          const struct value *side, uint32_t *slack)
{
    const struct value *best = NULL;
    *slack = MOST_SLACK + 1;
    for (uint32_t i = 0; i < set->count; i++) {
        const struct value *least = limit_from(store, &set->all[i], side, false);
        for (uint32_t k = 0; least && k < set->count; k++) {
            const struct value *most = limit_from(store, &set->all[k], side, true);
            uint32_t first, last;
            if (most && value_base(least, &first) == value_base(most, &last) && last - first < *slack) {
                best = least;
                *slack = last - first;
            }
        }
    }
    return best;
}

/* From a condition that gives the difference of the bound and something else. */
static const struct value *from_difference(struct value_store *store, const struct value_condition *condition,
                                           const struct value *bound)
{
    if (!numbers_are_one(condition->known) ||
        (condition->value != bound && condition->value->kind != VALUE_ADD))
        return NULL;
    const struct value *zero = value_with(store, VALUE_ADD, condition->value, -condition->known.ones);
    const struct value *both[] = {value_subtract(store, bound, zero),
                                  value_binary(store, VALUE_ADD, bound, zero)};
    return !(both[0]->leaves & bound->leaves) ? both[0] : !(both[1]->leaves & bound->leaves) ? both[1] : NULL;
}

const struct value *bound_pinned(struct value_store *store, const struct conditions *set,
                                 const struct value *bound, uint32_t *slack)
{
    for (const struct value_condition *one = set->all; one < set->all + set->count; one++) {
        const struct value *least = from_difference(store, one, bound);
        *slack = 0;
        if (least)
            return least;
        /* A signed comparison has an offset on both sides. */
        for (unsigned i = 0; i < 2 && one->value->kind == VALUE_LESS; i++) {
            uint32_t offset;
            const struct value *side = one->value->operands[i];
            least = value_base(side, &offset) == bound ? between_limits(store, set, side, slack) : NULL;
            if (least)
                return value_with(store, VALUE_ADD, least, -offset);
        }
    }
    return NULL;
}

static const struct value *with_slack(struct value_store *store, const struct conditions *set,
                                      const struct value *bound)
{
    uint32_t slack;
    const struct value *least = bound_pinned(store, set, bound, &slack);
    if (!least || !slack)
        return least;
    return value_binary(
        store, VALUE_ADD, least,
        value_leaf(store, (struct value){VALUE_SLACK, slack, .numbers = numbers_between(0, slack)}));
}

static bool contradicts(struct value_store *store, const struct conditions *set, const struct value *bound)
{
    const struct value *pinned = NULL;
    for (const struct value_condition *one = set->all; one < set->all + set->count; one++) {
        if (!(one->value->leaves & bound->leaves) || one->value->kind == VALUE_LESS ||
            !(one->allowed.zeros | one->allowed.ones))
            continue;
        pinned = pinned ? pinned : with_slack(store, set, bound);
        if (!pinned)
            return false;
        const struct value *value = value_replace(store, one->value, bound, pinned);
        if (value && numbers_are_none(numbers_intersect(value->numbers, one->allowed)))
            return true;
    }
    return false;
}

bool bounds_contradict(struct value_store *store, const struct conditions *set)
{
    for (const struct value_condition *one = set->all; one < set->all + set->count; one++)
        for (unsigned i = 0; i < 2 && one->value->kind == VALUE_LESS && one->allowed.ones; i++)
            if (contradicts(store, set, value_base(one->value->operands[i], &(uint32_t){0})))
                return true;
    return false;
}
