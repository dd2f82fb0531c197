#include "sim/check/values/value.h"

#include "base/arena.h"

#include <glib.h>

/* An open table, since nearly all the analysis's time goes into finding values again. */
struct value_store {
    struct arena arena;
    const struct value **slots;
    uint64_t work;
    uint32_t count, capacity, leaf_count;
};

enum { FIRST_CAPACITY = 512 };

struct value_store *value_store_new(void)
{
    struct value_store *store = g_new(struct value_store, 1);
    *store = (struct value_store){.slots = g_new0(const struct value *, FIRST_CAPACITY),
                                  .capacity = FIRST_CAPACITY};
    return store;
}

void value_store_free(struct value_store *store)
{
    arena_clear(&store->arena);
    g_free(store->slots);
    g_free(store);
}

uint64_t value_store_work(const struct value_store *store)
{
    return store->work;
}

static uint32_t hash_of(const struct value *value)
{
    const uint64_t mix = 0x9e3779b97f4a7c15;
    uint64_t hash = ((uint64_t)value->number << 8 | value->kind) * mix + value->statement;
    for (unsigned i = 0; i < 3 && value->operands[i]; i++)
        hash = hash * mix + value->operands[i]->id;
    return (hash * mix + value->site) * mix >> 32;
}

static bool are_alike(const struct value *a, const struct value *b)
{
    return a->kind == b->kind && a->number == b->number && a->statement == b->statement &&
           a->site == b->site && a->operands[0] == b->operands[0] && a->operands[1] == b->operands[1] &&
           a->operands[2] == b->operands[2];
}

static const struct value **slot_for(struct value_store *store, const struct value *value)
{
    store->work++;
    for (uint32_t at = hash_of(value);; at++) {
        const struct value **slot = &store->slots[at & (store->capacity - 1)];
        if (!*slot || are_alike(*slot, value))
            return slot;
    }
}

static void grow(struct value_store *store)
{
    g_autofree const struct value **old = store->slots;
    store->capacity *= 2;
    store->slots = g_new0(const struct value *, store->capacity);
    for (uint32_t i = 0; i < store->capacity / 2; i++)
        if (old[i])
            *slot_for(store, old[i]) = old[i];
}

static const struct value *add(struct value_store *store, const struct value **slot, struct value *value)
{
    value->id = store->count++;
    if (value_is_leaf(value) && !value_is_constant(value))
        value->leaves = UINT64_C(1) << store->leaf_count++ % 64;
    const struct value *kept = *slot = arena_copy(&store->arena, value, sizeof *value);
    if (store->count > store->capacity / 2)
        grow(store);
    return kept;
}

const struct value *value_leaf(struct value_store *store, struct value leaf)
{
    g_assert(value_is_leaf(&leaf) && !numbers_are_none(leaf.numbers));
    const struct value **slot = slot_for(store, &leaf);
    return *slot ? *slot : add(store, slot, &leaf);
}

const struct value *value_constant(struct value_store *store, uint32_t number)
{
    return value_leaf(store, (struct value){VALUE_CONSTANT, number, .numbers = numbers_just(number)});
}

const struct value *value_operation(struct value_store *store, enum value_kind kind, uint32_t number,
                                    const struct value *a, const struct value *b, const struct value *c)
{
    struct value value = {kind, number, .operands = {a, b, c}};
    struct numbers sets[3] = {0};
    for (unsigned i = 0; i < 3 && value.operands[i]; i++) {
        value.site = MAX(value.site, value.operands[i]->site);
        value.depth = MAX(value.depth, value.operands[i]->depth + 1);
        value.variation = MAX(value.variation, value.operands[i]->variation);
        value.leaves |= value.operands[i]->leaves;
        sets[i] = value.operands[i]->numbers;
    }
    const struct value **slot = slot_for(store, &value);
    if (*slot)
        return *slot;
    if (kind == VALUE_BALLOT || kind == VALUE_FIRST_LANE ||
        (kind == VALUE_IN_LANE && b->variation != VARIES_BY_LANE))
        value.variation = SAME_IN_WAVE;
    value.numbers = value_apply_to_sets(kind, sets);
    g_assert(!numbers_are_none(value.numbers));
    return numbers_are_one(value.numbers) ? value_constant(store, value.numbers.ones)
                                          : add(store, slot, &value);
}

uint32_t value_apply(enum value_kind kind, uint32_t a, uint32_t b, uint32_t c)
{
    switch (kind) {
    case VALUE_ADD:
        return a + b;
    case VALUE_MULTIPLY:
        return a * b;
    case VALUE_MULTIPLY_HIGH:
        return (uint64_t)a * b >> 32;
    case VALUE_AND:
        return a & b;
    case VALUE_OR:
        return a | b;
    case VALUE_XOR:
        return a ^ b;
    case VALUE_SHIFT_LEFT:
        return a << b % 32;
    case VALUE_SHIFT_RIGHT:
        return a >> b % 32;
    case VALUE_SHIFT_RIGHT_SIGNED:
        return (int32_t)a >> b % 32;
    case VALUE_MIN:
        return MIN(a, b);
    case VALUE_MAX:
        return MAX(a, b);
    case VALUE_LESS:
        return a < b;
    case VALUE_WITHIN:
        return a - b <= c - b;
    case VALUE_SELECT:
        return a ? b : c;
    default:
        g_assert_not_reached();
    }
}

static struct numbers outcomes(bool may_fail, bool may_hold)
{
    return (struct numbers){!may_fail, may_hold, ~(uint32_t)may_hold, !may_fail};
}

/* With the sign bit flipped, a signed shift is an unsigned one less what became of that bit. */
static struct numbers shift_right_signed(struct numbers a, struct numbers by)
{
    if (!numbers_are_one(by))
        return a.zeros & SIGN_BIT ? numbers_shift_right(a, by) : ALL_NUMBERS;
    return numbers_add(numbers_shift_right(numbers_add(a, numbers_just(SIGN_BIT)), by),
                       numbers_just(-(SIGN_BIT >> by.ones % 32)));
}

/* For an operation that does not fall as either operand grows. */
static struct numbers by_bounds(enum value_kind kind, struct numbers a, struct numbers b)
{
    struct numbers run = numbers_between(value_apply(kind, numbers_least(a), numbers_least(b), 0),
                                         value_apply(kind, numbers_most(a), numbers_most(b), 0));
    return kind == VALUE_MULTIPLY_HIGH ? run : numbers_intersect(run, numbers_unite(a, b));
}

struct numbers value_apply_to_sets(enum value_kind kind, const struct numbers operands[3])
{
    static struct numbers (*const binary[])(struct numbers a, struct numbers b) = {
        [VALUE_ADD] = numbers_add,
        [VALUE_MULTIPLY] = numbers_multiply,
        [VALUE_AND] = numbers_and,
        [VALUE_OR] = numbers_or,
        [VALUE_XOR] = numbers_xor,
        [VALUE_SHIFT_RIGHT] = numbers_shift_right,
        [VALUE_SHIFT_RIGHT_SIGNED] = shift_right_signed,
    };
    struct numbers a = operands[0], b = operands[1], c = operands[2];
    switch (kind) {
    case VALUE_SHIFT_LEFT:
        return numbers_are_one(b) ? numbers_multiply(a, numbers_just(UINT32_C(1) << b.ones % 32))
                                  : numbers_multiply(a, ALL_NUMBERS);
    case VALUE_MULTIPLY_HIGH:
    case VALUE_MIN:
    case VALUE_MAX:
        return by_bounds(kind, a, b);
    case VALUE_LESS:
        return outcomes(numbers_most(a) >= numbers_least(b), numbers_least(a) < numbers_most(b));
    case VALUE_WITHIN:
        b = numbers_between(b.ones, c.ones);
        return outcomes(!numbers_include(b, a), !numbers_are_none(numbers_intersect(a, b)));
    case VALUE_SELECT:
        return !numbers_are_one(a) ? numbers_unite(b, c) : a.ones ? b : c;
    case VALUE_BALLOT:
        return numbers_are_one(a) ? numbers_just(-a.ones) : ALL_NUMBERS;
    case VALUE_IN_LANE:
    case VALUE_FIRST_LANE:
        return a;
    case VALUE_FLOAT_TEST:
        return outcomes(true, true);
    default:
        return binary[kind](a, b);
    }
}
