#include "sim/check/values/narrowing.h"

#include "base/rounding.h"

enum { MOST_ROUNDS = 5 };

struct value_fact {
    struct numbers numbers;
    uint32_t start;     /* The first round of the question that `numbers` belongs to. */
    uint32_t evaluated; /* The last round in which it was worked out from its operands. */
    uint32_t passed_on; /* And in which they were narrowed by it. */
};

struct narrowing {
    struct value_store *store;
    GArray *facts; /* struct value_fact, by id */
    uint32_t start, round;
    bool has_changed;
};

struct narrowing *narrowing_new(struct value_store *store)
{
    struct narrowing *narrowing = g_new(struct narrowing, 1);
    *narrowing = (struct narrowing){store, g_array_new(FALSE, TRUE, sizeof(struct value_fact))};
    return narrowing;
}

void narrowing_free(struct narrowing *narrowing)
{
    g_array_unref(narrowing->facts);
    g_free(narrowing);
}

void narrowing_start(struct narrowing *narrowing)
{
    narrowing->start = ++narrowing->round;
    narrowing->has_changed = false;
}

bool narrowing_goes_on(struct narrowing *narrowing)
{
    bool has_changed = narrowing->has_changed;
    narrowing->has_changed = false;
    return ++narrowing->round - narrowing->start < MOST_ROUNDS && has_changed;
}

/* Valid until another value's is asked for. */
static inline struct value_fact *fact_of(struct narrowing *narrowing, const struct value *value)
{
    if (value->id >= narrowing->facts->len)
        g_array_set_size(narrowing->facts, 2 * value->id + 1);
    struct value_fact *fact = &g_array_index(narrowing->facts, struct value_fact, value->id);
    if (fact->start != narrowing->start)
        *fact = (struct value_fact){value->numbers, narrowing->start};
    return fact;
}

/* What holds of one lane says nothing of another, so lanes are never looked into. */
static bool has_open_operands(const struct value *value)
{
    return value->kind >= VALUE_ADD && value->kind <= VALUE_SELECT;
}

struct numbers narrowing_numbers(struct narrowing *narrowing, const struct value *value)
{
    if (value_is_constant(value))
        return value->numbers;
    struct value_fact *fact = fact_of(narrowing, value);
    if (!has_open_operands(value) || fact->evaluated == narrowing->round)
        return fact->numbers;
    fact->evaluated = narrowing->round;
    struct numbers sets[3] = {0};
    bool is_narrowed = false;
    for (unsigned i = 0; i < 3 && value->operands[i]; i++) {
        sets[i] = narrowing_numbers(narrowing, value->operands[i]);
        if (numbers_are_none(sets[i]))
            return fact_of(narrowing, value)->numbers = NO_NUMBERS;
        is_narrowed |= !numbers_equal(sets[i], value->operands[i]->numbers);
    }
    fact = fact_of(narrowing, value);
    if (is_narrowed)
        fact->numbers = numbers_intersect(fact->numbers, value_apply_to_sets(value->kind, sets));
    return fact->numbers;
}

/* The x for which x * factor is in `product`, given that x is in `known`. */
static struct numbers divided(struct numbers product, uint32_t factor, struct numbers known)
{
    if (factor > SIGN_BIT)
        return divided(numbers_negate(product), -factor, known);
    unsigned by = __builtin_ctz(factor);
    bool is_shift = factor >> by == 1;
    struct numbers bits = is_shift ? numbers_with_bits(product.zeros >> by, product.ones >> by) : ALL_NUMBERS;
    if (factor == 1 || (uint64_t)numbers_most(known) * factor > UINT32_MAX)
        return factor == 1 ? product : bits;
    uint32_t least = divide_up(numbers_least(product), factor), most = numbers_most(product) / factor;
    return least > most ? NO_NUMBERS : numbers_of(least, most, bits.zeros, bits.ones);
}

/* What one operand of a commutative operation must be, given the result and the other. */
static struct numbers operand_of(enum value_kind kind, struct numbers result, struct numbers other,
                                 struct numbers own)
{
    switch (kind) {
    case VALUE_ADD:
        return numbers_add(result, numbers_negate(other));
    case VALUE_MULTIPLY:
        return numbers_are_one(other) && other.ones ? divided(result, other.ones, own) : ALL_NUMBERS;
    case VALUE_AND:
        return numbers_of(numbers_least(result), UINT32_MAX, result.zeros & other.ones, result.ones);
    case VALUE_OR:
        return numbers_most(other) == 0
                   ? result
                   : numbers_of(0, numbers_most(result), result.zeros, result.ones & other.zeros);
    case VALUE_XOR:
        return numbers_xor(result, other);
    case VALUE_MIN:
        return numbers_least(other) > numbers_most(result)
                   ? result
                   : numbers_between(numbers_least(result), UINT32_MAX);
    case VALUE_MAX:
        return numbers_most(other) < numbers_least(result) ? result
                                                           : numbers_between(0, numbers_most(result));
    default:
        return ALL_NUMBERS;
    }
}

/* Just one of "less", "equal" and "greater" holds. */
static bool require_order(struct narrowing *narrowing, const struct value *less, bool holds, struct numbers x,
                          struct numbers y)
{
    const struct value *a = less->operands[0], *b = less->operands[1];
    const struct value *greater = value_binary(narrowing->store, VALUE_LESS, b, a),
                       *equal = value_equal(narrowing->store, a, b);
    if (holds)
        return numbers_most(y) > 0 && numbers_least(x) < UINT32_MAX &&
               narrowing_require(narrowing, a, numbers_between(0, numbers_most(y) - 1)) &&
               narrowing_require(narrowing, b, numbers_between(numbers_least(x) + 1, UINT32_MAX)) &&
               narrowing_require(narrowing, greater, numbers_just(0)) &&
               narrowing_require(narrowing, equal, numbers_just(0));
    return narrowing_require(narrowing, a, numbers_between(numbers_least(y), UINT32_MAX)) &&
           narrowing_require(narrowing, b, numbers_between(0, numbers_most(x))) &&
           (numbers_have(narrowing_numbers(narrowing, greater), 1) ||
            narrowing_require(narrowing, equal, numbers_just(1)));
}

static bool require_of_select(struct narrowing *narrowing, const struct value *select, struct numbers result)
{
    for (unsigned outcome = 0; outcome < 2; outcome++) {
        struct numbers other = narrowing_numbers(narrowing, select->operands[1 + outcome]);
        if (!numbers_have(narrowing_numbers(narrowing, select->operands[0]), !outcome) ||
            numbers_are_none(numbers_intersect(result, other)))
            return narrowing_require(narrowing, select->operands[0], numbers_just(outcome)) &&
                   narrowing_require(narrowing, select->operands[2 - outcome], result);
    }
    return true;
}

static struct numbers before_shift(struct numbers result, unsigned by)
{
    return numbers_of(numbers_least(result) << by, numbers_most(result) << by | ((UINT32_C(1) << by) - 1),
                      result.zeros << by, result.ones << by);
}

static bool require_of_operands(struct narrowing *narrowing, const struct value *value, struct numbers result)
{
    const struct value *a = value->operands[0], *b = value->operands[1];
    struct numbers x = narrowing_numbers(narrowing, a), y = narrowing_numbers(narrowing, b);
    if (numbers_are_none(x) || numbers_are_none(y))
        return false;
    switch (value->kind) {
    case VALUE_SELECT:
        return require_of_select(narrowing, value, result);
    case VALUE_LESS:
        return require_order(narrowing, value, result.ones, x, y);
    case VALUE_WITHIN:
        y = numbers_between(b->number, value->operands[2]->number);
        return narrowing_require(narrowing, a, result.ones ? y : numbers_between(y.last + 1, y.first - 1));
    case VALUE_SHIFT_RIGHT:
        return !value_is_constant(b) || narrowing_require(narrowing, a, before_shift(result, b->number));
    default:
        return narrowing_require(narrowing, a, operand_of(value->kind, result, y, x)) &&
               (value_is_constant(b) ||
                narrowing_require(narrowing, b, operand_of(value->kind, result, x, y)));
    }
}

bool narrowing_require(struct narrowing *narrowing, const struct value *value, struct numbers allowed)
{
    struct numbers before = narrowing_numbers(narrowing, value), now = numbers_intersect(before, allowed);
    if (numbers_are_none(now) || value_is_constant(value) || numbers_equal(now, value->numbers))
        return !numbers_are_none(now);
    struct value_fact *fact = fact_of(narrowing, value);
    narrowing->has_changed |= !numbers_equal(before, now);
    fact->numbers = now;
    if (!has_open_operands(value) || fact->passed_on == narrowing->round)
        return true;
    fact->passed_on = narrowing->round;
    return require_of_operands(narrowing, value, now);
}
