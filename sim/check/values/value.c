#include "sim/check/values/value.h"

#include "base/arena.h"

#include <glib.h>

struct value_slot {
    const struct value *value;
    uint32_t hash;
};

struct recollection {
    const struct value *a, *b, *answer;
    unsigned question;
};

/* An open table, since nearly all the analysis's time goes into finding values again. */
struct value_store {
    struct arena arena;
    struct value_slot *slots;
    struct recollection *recent; /* One for every SLOTS_PER_RECOLLECTION. A new one displaces an old. */
    uint64_t work;
    uint32_t count, capacity, leaf_count;
};

enum { FIRST_CAPACITY = 256, SLOTS_PER_RECOLLECTION = 2 };

static const uint64_t MIX = 0x9e3779b97f4a7c15;

static void make_room(struct value_store *store, uint32_t capacity)
{
    g_autofree struct value_slot *old = store->slots;
    store->slots = g_new0(struct value_slot, capacity);
    for (uint32_t i = 0; i < store->capacity; i++) {
        uint32_t at = old[i].hash;
        while (old[i].value && store->slots[at & (capacity - 1)].value)
            at++;
        if (old[i].value)
            store->slots[at & (capacity - 1)] = old[i];
    }
    store->capacity = capacity;
    g_free(store->recent);
    store->recent = g_new0(struct recollection, capacity / SLOTS_PER_RECOLLECTION);
}

struct value_store *value_store_new(void)
{
    struct value_store *store = g_new0(struct value_store, 1);
    make_room(store, FIRST_CAPACITY);
    return store;
}

void value_store_free(struct value_store *store)
{
    arena_clear(&store->arena);
    g_free(store->slots);
    g_free(store->recent);
    g_free(store);
}

uint64_t value_store_work(const struct value_store *store)
{
    return store->work;
}

static struct recollection *recollection_for(const struct value_store *store, unsigned question,
                                             const struct value *a, const struct value *b)
{
    uint32_t hash = (((uint64_t)a->id << 32 | b->id) + ((uint64_t)question << 24)) * MIX >> 40;
    return &store->recent[hash & (store->capacity / SLOTS_PER_RECOLLECTION - 1)];
}

const struct value *value_recall(struct value_store *store, unsigned question, const struct value *a,
                                 const struct value *b)
{
    const struct recollection *known = recollection_for(store, question, a, b);
    store->work++;
    return known->a == a && known->b == b && known->question == question ? known->answer : NULL;
}

const struct value *value_remember(struct value_store *store, unsigned question, const struct value *a,
                                   const struct value *b, const struct value *answer)
{
    *recollection_for(store, question, a, b) = (struct recollection){a, b, answer, question};
    return answer;
}

/* What tells a value from all others. An operation has no place, and a leaf no operands. */
struct value_name {
    enum value_kind kind;
    uint32_t number, statement, site;
    const struct value *a, *b, *c;
};

static inline bool has_name(const struct value *value, struct value_name name)
{
    return value->kind == name.kind && value->number == name.number &&
           (name.a
                ? value->operands[0] == name.a && value->operands[1] == name.b && value->operands[2] == name.c
                : value->statement == name.statement && value->site == name.site);
}

/* An empty slot is given the name's hash. */
__attribute__((always_inline)) static inline struct value_slot *slot_for(struct value_store *store,
                                                                         struct value_name name)
{
    uint64_t parts = name.a ? (name.a->id * MIX + (name.b ? name.b->id : 0)) * MIX + (name.c ? name.c->id : 0)
                            : name.statement * MIX + name.site;
    uint32_t hash = (parts * MIX + ((uint64_t)name.number << 8 | name.kind)) * MIX >> 32;
    store->work++;
    for (uint32_t at = hash;; at++) {
        struct value_slot *slot = &store->slots[at & (store->capacity - 1)];
        if (!slot->value)
            slot->hash = hash;
        if (slot->hash == hash && (!slot->value || has_name(slot->value, name)))
            return slot;
    }
}

static const struct value *add(struct value_store *store, struct value_slot *slot, const struct value *draft)
{
    struct value *value = ARENA_NEW(&store->arena, struct value, 1);
    *value = *draft;
    value->id = store->count++;
    value->has_trips |= value->kind == VALUE_TRIPS;
    if (value_is_leaf(value) && !value_is_constant(value))
        value->leaves = UINT64_C(1) << store->leaf_count++ % 64;
    slot->value = value;
    if (store->count > store->capacity / 2)
        make_room(store, 4 * store->capacity);
    return value;
}

const struct value *value_leaf(struct value_store *store, struct value leaf)
{
    g_assert(value_is_leaf(&leaf) && !numbers_are_none(leaf.numbers));
    struct value_slot *slot =
        slot_for(store, (struct value_name){leaf.kind, leaf.number, leaf.statement, leaf.site});
    return slot->value ? slot->value : add(store, slot, &leaf);
}

const struct value *value_constant(struct value_store *store, uint32_t number)
{
    struct value_slot *slot = slot_for(store, (struct value_name){VALUE_CONSTANT, number});
    return slot->value
               ? slot->value
               : add(store, slot, &(struct value){VALUE_CONSTANT, number, .numbers = numbers_just(number)});
}

const struct value *value_operation(struct value_store *store, enum value_kind kind, uint32_t number,
                                    const struct value *a, const struct value *b, const struct value *c)
{
    struct value_slot *slot = slot_for(store, (struct value_name){kind, number, .a = a, b, c});
    if (slot->value)
        return slot->value;
    struct value value = {kind, number, .operands = {a, b, c}};
    struct numbers sets[3] = {0};
    for (unsigned i = 0; i < 3 && value.operands[i]; i++) {
        value.site = MAX(value.site, value.operands[i]->site);
        value.depth = MAX(value.depth, value.operands[i]->depth + 1);
        value.variation = MAX(value.variation, value.operands[i]->variation);
        value.leaves |= value.operands[i]->leaves;
        value.has_trips |= value.operands[i]->has_trips;
        sets[i] = value.operands[i]->numbers;
    }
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
