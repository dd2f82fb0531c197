/* Builds values in their simplest form. A "test" is a value that is 1 or 0. */
#pragma once

#include "sim/check/values/value.h"

#include <glib.h>

/* For VALUE_ADD to VALUE_LESS. */
const struct value *value_binary(struct value_store *store, enum value_kind kind, const struct value *a,
                                 const struct value *b);
/* The same with a constant for `b`. */
const struct value *value_with(struct value_store *store, enum value_kind kind, const struct value *a,
                               uint32_t b);
const struct value *value_subtract(struct value_store *store, const struct value *a, const struct value *b);
const struct value *value_select(struct value_store *store, const struct value *test, const struct value *yes,
                                 const struct value *no);

/* Tests. The run from `first` to `last` may wrap round. */
const struct value *value_within(struct value_store *store, const struct value *a, uint32_t first,
                                 uint32_t last);
const struct value *value_equal(struct value_store *store, const struct value *a, const struct value *b);
const struct value *value_not(struct value_store *store, const struct value *test);

/* Across lanes. `word` is 0 for lanes 0 to 31. A wave32 mask has the constant 0 for its second word. */
const struct value *value_ballot(struct value_store *store, const struct value *test, unsigned word);
const struct value *value_in_lane(struct value_store *store, const struct value *a, const struct value *lane);
const struct value *value_in_first_lane(struct value_store *store, const struct value *a,
                                        const struct value *const mask[2]);
const struct value *value_lane(struct value_store *store, bool wave64);
/* Whether the word is made of tests alone, so that each of its bits is known to be one. */
bool value_is_lane_mask(const struct value *word);
/* The test of whether the mask has the lane's own bit. */
const struct value *value_lane_is_in(struct value_store *store, const struct value *const mask[2],
                                     bool wave64);

/* The operation of `like` on other operands. */
const struct value *value_rebuild(struct value_store *store, const struct value *like,
                                  const struct value *const operands[3]);

/* Replaces each leaf whose site is at least `site`. NULL if `replace` gives NULL, or the result is too deep.
 */
typedef const struct value *(*leaf_replacer)(void *context, const struct value *leaf);
const struct value *value_substitute(struct value_store *store, const struct value *value, uint32_t site,
                                     leaf_replacer replace, void *context);

/* The value in the case that a part of it is equal to `replacement`. NULL if the result is too deep. */
const struct value *value_replace(struct value_store *store, const struct value *value,
                                  const struct value *part, const struct value *replacement);

/* The value less any constant that is added to it last, and that constant. */
static inline const struct value *value_base(const struct value *value, uint32_t *offset)
{
    bool has_offset = value->kind == VALUE_ADD && value_is_constant(value->operands[1]);
    *offset = has_offset ? value->operands[1]->number : 0;
    return has_offset ? value->operands[0] : value;
}

/* The same, but NULL for a constant. */
static inline const struct value *value_unknown_part(const struct value *value, uint32_t *offset)
{
    *offset = value->number;
    return value_is_constant(value) ? NULL : value_base(value, offset);
}

/* Whether `b` is `a` plus a constant, and which. */
static inline bool value_distance(const struct value *a, const struct value *b, int32_t *distance)
{
    uint32_t from, to;
    bool is_constant = value_unknown_part(a, &from) == value_unknown_part(b, &to);
    *distance = (int32_t)(to - from);
    return is_constant;
}
