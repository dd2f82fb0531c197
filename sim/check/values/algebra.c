#include "sim/check/values/algebra.h"

#include "sim/check/values/bitwise.h"
#include "sim/check/values/sums.h"
#include "sim/check/values/trips.h"

/* What the store is asked to remember, besides the kinds of operation. */
enum { QUESTION_EQUAL = VALUE_FLOAT_TEST + 1, QUESTION_LANE_IS_IN /* And the next, in wave64. */ };

static const struct value *plain(struct value_store *store, enum value_kind kind, const struct value *a,
                                 const struct value *b)
{
    return value_operation(store, kind, 0, a, b, NULL);
}

static bool is_test(const struct value *value)
{
    return (value->numbers.zeros | 1) == UINT32_MAX;
}

static bool is_negation(const struct value *value)
{
    return value->kind == VALUE_XOR && value_is(value->operands[1], 1) && is_test(value);
}

static bool selects_constants(const struct value *value)
{
    return value->kind == VALUE_SELECT && value_is_constant(value->operands[1]) &&
           value_is_constant(value->operands[2]);
}

/* Whether it is `a` divided by `divisor`, in the way that compilers do that: by a product and a shift. */
static bool is_quotient(const struct value *value, const struct value *a, uint32_t divisor)
{
    bool is_shifted = value->kind == VALUE_SHIFT_RIGHT && value_is_constant(value->operands[1]);
    const struct value *product = is_shifted ? value->operands[0] : value;
    if ((product->kind != VALUE_MULTIPLY && product->kind != VALUE_MULTIPLY_HIGH) ||
        product->operands[0] != a || !value_is_constant(product->operands[1]))
        return false;
    uint64_t most = numbers_most(a->numbers), factor = product->operands[1]->number;
    unsigned by = (is_shifted ? value->operands[1]->number : 0) + (product->kind == VALUE_MULTIPLY ? 0 : 32);
    if (most < divisor || factor * divisor < UINT64_C(1) << by ||
        (product->kind == VALUE_MULTIPLY && most * factor > UINT32_MAX))
        return false;
    /* The factor is rounded up, which tells most on the last number before a multiple. */
    uint64_t hardest = (most + 1) / divisor * divisor - 1;
    return hardest * factor >> by == hardest / divisor && most * factor >> by == most / divisor;
}

/* The divisor, if a + factor * b is a remainder of `a`; else 0. */
static uint32_t divisor_of(const struct value *a, const struct value *b, uint32_t factor)
{
    if (b->kind != VALUE_MULTIPLY || !value_is_constant(b->operands[1]))
        return 0;
    uint32_t divisor = -(factor * b->operands[1]->number);
    return divisor && is_quotient(b->operands[0], a, divisor) ? divisor : 0;
}

/* a + factor * b, where `a` may be NULL. */
static const struct value *add_multiple(struct value_store *store, const struct value *a,
                                        const struct value *b, uint32_t factor)
{
    struct value_sum sum = {0};
    if (a)
        sum_add(&sum, a, 1);
    sum_add(&sum, b, factor);
    uint32_t divisor = !a ? 0 : MAX(divisor_of(a, b, factor), factor == 1 ? divisor_of(b, a, 1) : 0);
    /* The bound takes nothing away, and shows how little a remainder is. */
    return divisor ? plain(store, VALUE_MIN, sum_value(store, &sum), value_constant(store, divisor - 1))
                   : sum_value(store, &sum);
}

static const struct value *add_constant(struct value_store *store, const struct value *a, uint32_t number)
{
    uint32_t offset;
    const struct value *base = value_base(a, &offset);
    return offset + number ? plain(store, VALUE_ADD, base, value_constant(store, offset + number)) : base;
}

/* The parts of a sum that lie above a mask cannot carry into it. */
static const struct value *without_parts_above(struct value_store *store, const struct value *a,
                                               uint32_t mask)
{
    uint32_t reach = UINT32_MAX >> __builtin_clz(mask);
    struct value_sum sum = {0};
    sum_add(&sum, a, 1);
    sum.constant &= reach;
    for (struct sum_part *part = sum.parts; part < sum.parts + sum.count; part++)
        if (!(~numbers_multiply(part->value->numbers, numbers_just(part->factor)).zeros & reach))
            part->factor = 0;
    return sum_value(store, &sum);
}

static const struct value *bitwise(struct value_store *store, enum value_kind kind, const struct value *a,
                                   const struct value *b)
{
    struct numbers x = a->numbers, y = b->numbers;
    if (kind == VALUE_AND && (x.zeros | y.ones) == UINT32_MAX)
        return a;
    if (kind == VALUE_AND && (y.zeros | x.ones) == UINT32_MAX)
        return b;
    if (value_is_constant(b) && a->kind == kind && value_is_constant(a->operands[1]))
        return value_with(store, kind, a->operands[0],
                          value_apply(kind, a->operands[1]->number, b->number, 0));
    if (kind != VALUE_AND && (x.zeros | y.zeros) == UINT32_MAX)
        return value_binary(store, VALUE_ADD, a, b);
    if (kind == VALUE_XOR && value_is_constant(b) && !(b->number & ~(x.zeros | x.ones)))
        return add_constant(store, a, (b->number & x.zeros) - (b->number & x.ones));
    if (kind == VALUE_AND && a->kind == VALUE_ADD && value_is_constant(b) && b->number) {
        const struct value *less = without_parts_above(store, a, b->number);
        bool is_masked = (less->numbers.zeros | b->number) == UINT32_MAX;
        return is_masked ? less : plain(store, kind, less, b);
    }
    const struct value *shortcut = bitwise_shortcut(store, kind, a, b);
    return shortcut ? shortcut : plain(store, kind, a, b);
}

static const struct value *less_than(struct value_store *store, const struct value *a, const struct value *b)
{
    if (a == b || value_is(b, 0) || value_is(a, UINT32_MAX))
        return value_constant(store, 0);
    if (value_is_constant(b))
        return value_within(store, a, 0, b->number - 1);
    return value_is_constant(a) ? value_within(store, b, a->number + 1, UINT32_MAX)
                                : plain(store, VALUE_LESS, a, b);
}

static const struct value *shift(struct value_store *store, enum value_kind kind, const struct value *a,
                                 const struct value *b)
{
    if (kind == VALUE_SHIFT_RIGHT_SIGNED && (a->numbers.zeros & SIGN_BIT))
        kind = VALUE_SHIFT_RIGHT;
    if (!value_is_constant(b))
        return plain(store, kind, a, b);
    uint32_t by = b->number % 32;
    if (kind == VALUE_SHIFT_LEFT || by == 0)
        return add_multiple(store, NULL, a, UINT32_C(1) << by);
    return plain(store, kind, a, value_constant(store, by));
}

/* An operation on a choice of constants is a choice of results. NULL if that is no simpler. */
static const struct value *through_select(struct value_store *store, enum value_kind kind,
                                          const struct value *a, const struct value *b)
{
    if (a->kind != VALUE_SELECT)
        return NULL;
    const struct value *test = a->operands[0], *yes = a->operands[1], *no = a->operands[2];
    bool is_mask = kind >= VALUE_AND && kind <= VALUE_XOR && selects_constants(a) &&
                   (yes->number ^ no->number) == UINT32_MAX && (!yes->number || !no->number);
    if (!is_mask && !(selects_constants(a) && value_is_constant(b)))
        return NULL;
    bool is_paired = b->kind == VALUE_SELECT && b->operands[0] == test;
    return value_select(store, test, value_binary(store, kind, yes, is_paired ? b->operands[1] : b),
                        value_binary(store, kind, no, is_paired ? b->operands[2] : b));
}

static bool commutes(enum value_kind kind)
{
    return kind <= VALUE_XOR || kind == VALUE_MIN || kind == VALUE_MAX;
}

static const struct value *simplify(struct value_store *store, enum value_kind kind, const struct value *a,
                                    const struct value *b)
{
    const struct value *chosen = through_select(store, kind, a, b);
    if (!chosen && commutes(kind))
        chosen = through_select(store, kind, b, a);
    if (!chosen && a->has_trips && value_is_constant(b) &&
        (kind == VALUE_MULTIPLY_HIGH || kind == VALUE_SHIFT_RIGHT || kind == VALUE_SHIFT_RIGHT_SIGNED))
        chosen = trips_divided(store, kind, a, b->number);
    if (chosen)
        return chosen;
    switch (kind) {
    case VALUE_ADD:
        return value_is_constant(b) ? add_constant(store, a, b->number) : add_multiple(store, a, b, 1);
    case VALUE_MULTIPLY:
        return value_is_constant(b) ? add_multiple(store, NULL, a, b->number) : plain(store, kind, a, b);
    case VALUE_AND:
    case VALUE_OR:
    case VALUE_XOR:
        return bitwise(store, kind, a, b);
    case VALUE_SHIFT_LEFT:
    case VALUE_SHIFT_RIGHT:
    case VALUE_SHIFT_RIGHT_SIGNED:
        return shift(store, kind, a, b);
    case VALUE_LESS:
        return less_than(store, a, b);
    default:
        return plain(store, kind, a, b);
    }
}

const struct value *value_binary(struct value_store *store, enum value_kind kind, const struct value *a,
                                 const struct value *b)
{
    if (value_is_constant(a) && value_is_constant(b))
        return value_constant(store, value_apply(kind, a->number, b->number, 0));
    if (commutes(kind) && !value_is_constant(b) && (value_is_constant(a) || a->id > b->id))
        return value_binary(store, kind, b, a);
    const struct value *known = value_recall(store, kind, a, b);
    return known ? known : value_remember(store, kind, a, b, simplify(store, kind, a, b));
}

const struct value *value_with(struct value_store *store, enum value_kind kind, const struct value *a,
                               uint32_t b)
{
    return value_binary(store, kind, a, value_constant(store, b));
}

const struct value *value_subtract(struct value_store *store, const struct value *a, const struct value *b)
{
    return value_is_constant(b) ? value_with(store, VALUE_ADD, a, -b->number)
                                : add_multiple(store, a, b, UINT32_MAX);
}

const struct value *value_not(struct value_store *store, const struct value *test)
{
    return is_negation(test) ? test->operands[0] : plain(store, VALUE_XOR, test, value_constant(store, 1));
}

const struct value *value_select(struct value_store *store, const struct value *test, const struct value *yes,
                                 const struct value *no)
{
    if (value_is_constant(test) || yes == no)
        return value_is(test, 0) ? no : yes;
    if (is_negation(test))
        return value_select(store, test->operands[0], no, yes);
    if (yes->kind == VALUE_SELECT && yes->operands[0] == test)
        return value_select(store, test, yes->operands[1], no);
    if (no->kind == VALUE_SELECT && no->operands[0] == test)
        return value_select(store, test, yes, no->operands[2]);
    if (value_is_constant(yes) && value_is_constant(no) && (yes->number | no->number) == 1)
        return yes->number ? test : value_not(store, test);
    return value_operation(store, VALUE_SELECT, 0, test, yes, no);
}

/* For a value that is `yes` where the test holds, and else `no`. NULL unless both settle the question. */
static const struct value *choice_within(struct value_store *store, const struct value *test,
                                         struct numbers yes, struct numbers no, struct numbers run)
{
    bool has_yes = numbers_include(run, yes), has_no = numbers_include(run, no);
    if ((!has_yes && !numbers_are_none(numbers_intersect(run, yes))) ||
        (!has_no && !numbers_are_none(numbers_intersect(run, no))))
        return NULL;
    return value_select(store, test, value_constant(store, has_yes), value_constant(store, has_no));
}

const struct value *value_within(struct value_store *store, const struct value *a, uint32_t first,
                                 uint32_t last)
{
    uint32_t offset;
    a = value_base(a, &offset);
    first -= offset;
    last -= offset;
    if (last - first == UINT32_MAX)
        return value_constant(store, 1);
    if (a->kind == VALUE_MULTIPLY && value_is(a->operands[1], UINT32_MAX))
        return value_within(store, a->operands[0], -last, -first);
    /* Of a run and its opposite, the one that ends below the greatest number is kept. */
    if (first > last || last == UINT32_MAX)
        return value_not(store, value_within(store, a, last + 1, first - 1));
    const struct value *x = a->operands[0], *y = a->operands[1], *settled = NULL;
    struct numbers run = numbers_between(first, last);
    if (is_test(a))
        return choice_within(store, a, numbers_just(1), numbers_just(0), run);
    if (a->kind == VALUE_SELECT)
        settled = choice_within(store, x, y->numbers, a->operands[2]->numbers, run);
    else if (a->kind == VALUE_OR && last == 0)
        settled = value_binary(store, VALUE_AND, value_within(store, x, 0, 0), value_within(store, y, 0, 0));
    else if (a->kind == VALUE_XOR && last == 0)
        settled = value_equal(store, x, y);
    return settled ? settled
                   : value_operation(store, VALUE_WITHIN, 0, a, value_constant(store, first),
                                     value_constant(store, last));
}

const struct value *value_equal(struct value_store *store, const struct value *a, const struct value *b)
{
    if (value_is_constant(b))
        return value_within(store, a, b->number, b->number);
    const struct value *known = value_recall(store, QUESTION_EQUAL, a, b);
    if (known)
        return known;
    /* The difference is taken the same way round whichever comes first. */
    struct value_sum difference = {0};
    sum_add(&difference, a, 1);
    sum_add(&difference, b, UINT32_MAX);
    const struct sum_part *part = difference.parts;
    while (part < difference.parts + difference.count && !part->factor)
        part++;
    bool is_reversed = part < difference.parts + difference.count && part->factor > SIGN_BIT;
    const struct value *equal =
        value_within(store, value_subtract(store, is_reversed ? b : a, is_reversed ? a : b), 0, 0);
    return value_remember(store, QUESTION_EQUAL, a, b, equal);
}

const struct value *value_ballot(struct value_store *store, const struct value *test, unsigned word)
{
    if (test->variation != VARIES_BY_LANE)
        return value_select(store, test, value_constant(store, UINT32_MAX), value_constant(store, 0));
    if (is_negation(test))
        return value_with(store, VALUE_XOR, value_ballot(store, test->operands[0], word), UINT32_MAX);
    return value_operation(store, VALUE_BALLOT, word, test, NULL, NULL);
}

const struct value *value_in_lane(struct value_store *store, const struct value *a, const struct value *lane)
{
    return a->variation == VARIES_BY_LANE ? plain(store, VALUE_IN_LANE, a, lane) : a;
}

/* Taken down to the leaves, so that a wave's number is one value wherever the shift was done. */
static const struct value *in_first_lane(struct value_store *store, const struct value *a,
                                         const struct value *const mask[2], unsigned depth)
{
    if (a->variation != VARIES_BY_LANE)
        return a;
    if (value_is_leaf(a) || depth == 0)
        return value_operation(store, VALUE_FIRST_LANE, 0, a, mask[0], mask[1]);
    const struct value *operands[3] = {0};
    for (unsigned i = 0; i < 3 && a->operands[i]; i++)
        operands[i] = in_first_lane(store, a->operands[i], mask, depth - 1);
    return value_rebuild(store, a, operands);
}

const struct value *value_in_first_lane(struct value_store *store, const struct value *a,
                                        const struct value *const mask[2])
{
    enum { DEPTH = 5 };
    return in_first_lane(store, a, mask, DEPTH);
}

const struct value *value_lane(struct value_store *store, bool wave64)
{
    return value_leaf(store,
                      (struct value){VALUE_LANE, wave64, .numbers = numbers_between(0, wave64 ? 63 : 31),
                                     .variation = VARIES_BY_LANE});
}

enum { MASK_DEPTH = 6 };

static bool is_lane_mask(const struct value *word, unsigned depth)
{
    bool is_select = word->kind == VALUE_SELECT;
    if (depth && (is_select || (word->kind >= VALUE_AND && word->kind <= VALUE_XOR)))
        return is_lane_mask(word->operands[is_select], depth - 1) &&
               is_lane_mask(word->operands[is_select + 1], depth - 1);
    return word->kind == VALUE_BALLOT || word->kind == VALUE_LAUNCH_MASK || value_is(word, 0) ||
           value_is(word, UINT32_MAX);
}

bool value_is_lane_mask(const struct value *word)
{
    return word->variation != VARIES_BY_LANE && is_lane_mask(word, MASK_DEPTH);
}

/* For the lanes that word `word` of a mask stands for. */
static const struct value *lane_bit(struct value_store *store, const struct value *mask, unsigned word,
                                    const struct value *lane, unsigned depth)
{
    const struct value *a = mask->operands[0], *b = mask->operands[1];
    if (value_is(mask, 0) || value_is(mask, UINT32_MAX) ||
        (mask->kind == VALUE_LAUNCH_MASK && mask->number == word))
        return value_constant(store, !value_is(mask, 0));
    if (mask->kind == VALUE_BALLOT && mask->number == word)
        return a;
    if (depth && mask->kind >= VALUE_AND && mask->kind <= VALUE_XOR)
        return value_binary(store, mask->kind, lane_bit(store, a, word, lane, depth - 1),
                            lane_bit(store, b, word, lane, depth - 1));
    if (depth && mask->kind == VALUE_SELECT)
        return value_select(store, a, lane_bit(store, b, word, lane, depth - 1),
                            lane_bit(store, mask->operands[2], word, lane, depth - 1));
    return value_with(store, VALUE_AND, value_binary(store, VALUE_SHIFT_RIGHT, mask, lane), 1);
}

const struct value *value_lane_is_in(struct value_store *store, const struct value *const mask[2],
                                     bool wave64)
{
    const struct value *known = value_recall(store, QUESTION_LANE_IS_IN + wave64, mask[0], mask[wave64]);
    if (known)
        return known;
    const struct value *lane = value_lane(store, wave64),
                       *test = lane_bit(store, mask[0], 0, lane, MASK_DEPTH);
    if (wave64)
        test = value_select(store, value_within(store, lane, 0, 31), test,
                            lane_bit(store, mask[1], 1, lane, MASK_DEPTH));
    return value_remember(store, QUESTION_LANE_IS_IN + wave64, mask[0], mask[wave64], test);
}

const struct value *value_rebuild(struct value_store *store, const struct value *like,
                                  const struct value *const operands[3])
{
    const struct value *a = operands[0], *b = operands[1], *c = operands[2];
    switch (like->kind) {
    case VALUE_WITHIN:
        return value_within(store, a, b->number, c->number);
    case VALUE_SELECT:
        return value_select(store, a, b, c);
    case VALUE_BALLOT:
        return value_ballot(store, a, like->number);
    case VALUE_IN_LANE:
        return value_in_lane(store, a, b);
    case VALUE_FIRST_LANE:
        return value_in_first_lane(store, a, operands + 1);
    case VALUE_FLOAT_TEST:
        return value_operation(store, like->kind, like->number, a, b, c);
    default:
        return value_binary(store, like->kind, a, b);
    }
}

struct substitution {
    struct value_store *store;
    uint32_t site;
    leaf_replacer replace;
    void *context;
    const struct value *part, *replacement; /* With no `replace`, only this is replaced. */
    GHashTable *done; /* Only for values deep enough for their parts to be met many times. */
};

static const struct value *substitute(const struct substitution *substitution, const struct value *value)
{
    if (value->site < substitution->site ||
        (substitution->part && (substitution->part->leaves & ~value->leaves)))
        return value;
    if (value == substitution->part)
        return substitution->replacement;
    /* What is assumed of one lane does not hold of the others. */
    if (substitution->part && substitution->part->variation == VARIES_BY_LANE &&
        value->variation != VARIES_BY_LANE)
        return value;
    if (value_is_leaf(value))
        return substitution->replace ? substitution->replace(substitution->context, value) : value;
    const struct value *result = substitution->done ? g_hash_table_lookup(substitution->done, value) : NULL;
    if (result)
        return result;
    const struct value *operands[3] = {0};
    for (unsigned i = 0; i < 3 && value->operands[i]; i++) {
        operands[i] = substitute(substitution, value->operands[i]);
        if (!operands[i])
            return NULL;
    }
    result = value_rebuild(substitution->store, value, operands);
    if (substitution->done)
        g_hash_table_insert(substitution->done, (void *)value, (void *)result);
    return result->depth <= MAX_VALUE_DEPTH ? result : NULL;
}

static const struct value *substitute_all(struct substitution substitution, const struct value *value)
{
    enum { SHALLOW = 4 };
    g_autoptr(GHashTable) done = substitution.done =
        value->depth > SHALLOW ? g_hash_table_new(NULL, NULL) : NULL;
    return substitute(&substitution, value);
}

const struct value *value_substitute(struct value_store *store, const struct value *value, uint32_t site,
                                     leaf_replacer replace, void *context)
{
    return substitute_all((struct substitution){store, site, replace, context}, value);
}

const struct value *value_replace(struct value_store *store, const struct value *value,
                                  const struct value *part, const struct value *replacement)
{
    return substitute_all((struct substitution){store, part->site, .part = part, .replacement = replacement},
                          value);
}
