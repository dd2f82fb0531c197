/* Sets of numbers, simplified values and sets of conditions, each against plain arithmetic on one member. */
#include "sim/check/values/conditions.h"
#include "tests/check/values/dice.h"
#include "tests/check/values/evaluation.h"
#include "tests/support/unit.h"

enum { LEAVES = 3, POOL = 24 };

static struct numbers set_around(GRand *random, uint32_t member)
{
    uint32_t known = g_rand_boolean(random) ? interesting_number(random) : 0;
    uint32_t below = interesting_number(random) / 2, above = interesting_number(random) / 2;
    return g_rand_int_range(random, 0, 4)
               ? numbers_of(member - below, member + above, ~member & known, member & known)
               : numbers_just(member);
}

TEST(sets_cover_the_real_result)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 50000; round++) {
        uint32_t x = interesting_number(random), y = interesting_number(random);
        struct numbers sets[3] = {set_around(random, x), set_around(random, y)},
                       other = set_around(random, x);
        bool holds = numbers_have(numbers_intersect(sets[0], other), x) &&
                     numbers_have(numbers_negate(sets[0]), -x) &&
                     numbers_have(numbers_unite(sets[0], sets[1]), x) &&
                     numbers_have(numbers_unite(sets[0], sets[1]), y) &&
                     (!numbers_include(sets[1], sets[0]) || numbers_have(sets[1], x));
        for (enum value_kind kind = VALUE_ADD; kind <= VALUE_LESS; kind++)
            holds &= numbers_have(value_apply_to_sets(kind, sets), value_apply(kind, x, y, 0));
        if (!holds)
            ck_abort_msg("round %d: %#x and %#x", round, x, y);
    }
}

/* Values made from one another, each with the number that plain arithmetic gives. */
struct value_pool {
    struct value_store *store;
    const struct value *values[POOL];
    uint32_t numbers[POOL];
    unsigned count;
};

static bool leaf_number(const void *pool, const struct value *leaf, G_GNUC_UNUSED unsigned lane,
                        uint32_t *number)
{
    *number = ((const struct value_pool *)pool)->numbers[leaf->number];
    return true;
}

static void add_random_value(struct value_pool *pool, GRand *random)
{
    struct value_store *store = pool->store;
    unsigned i = g_rand_int_range(random, 0, pool->count), k = g_rand_int_range(random, 0, pool->count),
             at = pool->count++;
    bool takes_constant = g_rand_boolean(random);
    uint32_t x = pool->numbers[i], y = takes_constant ? interesting_number(random) : pool->numbers[k],
             z = interesting_number(random);
    const struct value *a = pool->values[i], *b = takes_constant ? value_constant(store, y) : pool->values[k];
    enum value_kind kind = g_rand_int_range(random, VALUE_ADD, VALUE_SELECT + 3);
    if (kind > VALUE_SELECT) {
        pool->values[at] = kind % 2 ? value_equal(store, a, b) : value_subtract(store, a, b);
        pool->numbers[at] = kind % 2 ? x == y : x - y;
    } else if (kind == VALUE_SELECT) {
        pool->values[at] =
            value_select(store, value_within(store, a, 0, z), b, value_constant(store, -(z & 1)));
        pool->numbers[at] = x <= z ? y : -(z & 1);
    } else {
        pool->values[at] =
            kind == VALUE_WITHIN ? value_within(store, a, y, z) : value_binary(store, kind, a, b);
        pool->numbers[at] = value_apply(kind, x, y, z);
    }
}

static void fill_pool(struct value_pool *pool, GRand *random)
{
    *pool = (struct value_pool){value_store_new(), .count = LEAVES};
    for (unsigned i = 0; i < LEAVES; i++) {
        pool->numbers[i] = interesting_number(random);
        struct numbers numbers =
            i ? ALL_NUMBERS
              : numbers_unite(set_around(random, pool->numbers[i]), numbers_just(~pool->numbers[i]));
        pool->values[i] = value_leaf(pool->store, (struct value){VALUE_INITIAL, i, .numbers = numbers});
    }
    while (pool->count < POOL)
        add_random_value(pool, random);
}

/* Factors around the right one, and every number up to the bound. */
TEST(only_a_true_remainder_is_bounded)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    unsigned bounded = 0;
    for (int round = 0; round < 2000; round++) {
        uint32_t divisor = g_rand_int_range(random, 3, 40), most = g_rand_int_range(random, 1, 600),
                 by = g_rand_int_range(random, 6, 16);
        uint32_t factor = (1U << by) / divisor + g_rand_int_range(random, 0, 3);
        struct value_pool pool = {value_store_new()};
        const struct value *a =
            value_leaf(pool.store, (struct value){VALUE_INITIAL, .numbers = numbers_between(0, most)});
        const struct value *quotient =
            value_with(pool.store, VALUE_SHIFT_RIGHT, value_with(pool.store, VALUE_MULTIPLY, a, factor), by);
        const struct value *rest =
            value_subtract(pool.store, a, value_with(pool.store, VALUE_MULTIPLY, quotient, divisor));
        bounded += most >= divisor && numbers_most(rest->numbers) < divisor;
        for (uint32_t x = 0, number; x <= most; x++) {
            pool.numbers[0] = x;
            if (!evaluate(rest, &(struct leaf_numbers){leaf_number, &pool}, 0, &number) ||
                number != x - (x * factor >> by) * divisor)
                ck_abort_msg("round %d: %u by %u", round, x, divisor);
        }
        value_store_free(pool.store);
    }
    ck_assert_uint_gt(bounded, 100);
}

TEST(simplifying_keeps_the_number)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 4000; round++) {
        struct value_pool pool;
        fill_pool(&pool, random);
        for (unsigned i = 0; i < POOL; i++) {
            uint32_t number;
            if (!evaluate(pool.values[i], &(struct leaf_numbers){leaf_number, &pool}, 0, &number) ||
                number != pool.numbers[i])
                ck_abort_msg("round %d, value %u: %#x for %#x", round, i, number, pool.numbers[i]);
        }
        value_store_free(pool.store);
    }
}

/* Conditions on some of the pool, which hold of its numbers if `hold`. NULL if they are found not to. */
static const struct conditions *random_conditions(struct condition_store *store,
                                                  const struct value_pool *pool, GRand *random, bool hold)
{
    const struct conditions *set = conditions_none(store);
    for (int left = g_rand_int_range(random, 1, 8); left > 0 && set; left--) {
        unsigned i = g_rand_int_range(random, 0, g_rand_boolean(random) ? POOL : LEAVES);
        struct numbers run = set_around(random, hold ? pool->numbers[i] : interesting_number(random));
        set = conditions_change(store, set, UINT32_MAX, NULL, NULL,
                                value_within(pool->store, pool->values[i], run.first, run.last));
    }
    return set;
}

static bool all_hold(const struct conditions *set, const struct value_pool *pool)
{
    bool holds = set;
    for (uint32_t i = 0, number; holds && i < set->count; i++)
        holds = evaluate(set->all[i].value, &(struct leaf_numbers){leaf_number, pool}, 0, &number) &&
                numbers_have(set->all[i].allowed, number) && numbers_have(set->all[i].known, number);
    return holds;
}

TEST(conditions_that_hold_are_never_found_to_contradict)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    unsigned contradictions = 0;
    for (int round = 0; round < 8000; round++) {
        struct value_pool pool;
        fill_pool(&pool, random);
        struct condition_store *store = condition_store_new(pool.store);
        const struct conditions *truths = random_conditions(store, &pool, random, true),
                                *other = random_conditions(store, &pool, random, false);
        bool holds = all_hold(truths, &pool);
        if (holds && other) {
            const struct conditions *either = conditions_either(store, truths, other);
            holds = (!either || all_hold(either, &pool)) &&
                    (!conditions_imply(truths, other) || all_hold(other, &pool)) &&
                    all_hold(conditions_cover(store, truths, other, true), &pool) &&
                    all_hold(conditions_cover(store, other, truths, round % 2), &pool);
        }
        if (!holds)
            ck_abort_msg("round %d", round);
        contradictions += !other;
        condition_store_free(store);
        value_store_free(pool.store);
    }
    ck_assert_uint_gt(contradictions, 2000);
}
