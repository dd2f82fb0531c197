#include "sim/check/values/conditions.h"

#include "base/arena.h"
#include "sim/check/values/bounds.h"
#include "sim/check/values/narrowing.h"

/* Conditions past these are left out, which can only let more paths through. */
enum { MOST_CONDITIONS = 32 };
/* Likewise. Tests share their parts, so taking them apart could cost twice as much for each level. */
enum { MOST_STEPS = 8 * MOST_CONDITIONS };

struct condition_store {
    struct value_store *values;
    struct narrowing *narrowing;
    GHashTable *sets; /* Those that contradict themselves too. */
    struct arena arena;
};

/* A set being made. */
struct condition_draft {
    uint32_t id, count, site;
    uint64_t values;
    struct value_condition all[MOST_CONDITIONS];
    bool is_impossible;
    unsigned steps;
};

G_STATIC_ASSERT(offsetof(struct condition_draft, all) == offsetof(struct conditions, all));

static bool are_same(const struct value_condition *a, const struct value_condition *b)
{
    return a->value == b->value && numbers_equal(a->allowed, b->allowed);
}

static guint hash_set(const void *pointer)
{
    const struct conditions *set = pointer;
    guint hash = 0;
    for (const struct value_condition *one = set->all; one < set->all + set->count; one++)
        hash = ((hash * 31 + one->value->id) * 31 + one->allowed.first) * 31 + one->allowed.last;
    return hash;
}

static gboolean equal_sets(const void *left, const void *right)
{
    const struct conditions *a = left, *b = right;
    uint32_t same = 0;
    while (same < a->count && a->count == b->count && are_same(&a->all[same], &b->all[same]))
        same++;
    return same == a->count && same == b->count;
}

struct condition_store *condition_store_new(struct value_store *values)
{
    struct condition_store *store = g_new(struct condition_store, 1);
    *store = (struct condition_store){values, narrowing_new(values), g_hash_table_new(hash_set, equal_sets)};
    return store;
}

void condition_store_free(struct condition_store *store)
{
    narrowing_free(store->narrowing);
    g_hash_table_unref(store->sets);
    arena_clear(&store->arena);
    g_free(store);
}

static bool comes_before(const struct value_condition *a, const struct value_condition *b)
{
    if (a->value != b->value)
        return a->value->id < b->value->id;
    return memcmp(&a->allowed, &b->allowed, sizeof a->allowed) < 0;
}

static void insert(struct condition_draft *draft, struct value_condition condition)
{
    uint32_t at = draft->count;
    while (at > 0 && comes_before(&condition, &draft->all[at - 1]))
        at--;
    if (draft->count == MOST_CONDITIONS || (at > 0 && are_same(&draft->all[at - 1], &condition)))
        return;
    memmove(&draft->all[at + 1], &draft->all[at], (draft->count++ - at) * sizeof condition);
    draft->all[at] = condition;
    draft->site = MAX(draft->site, condition.value->site);
}

static void require(struct condition_draft *draft, const struct value *value, struct numbers allowed);

/* Says the same of the operands where that loses nothing, so that conditions on one value meet. */
static bool require_of_operands(struct condition_draft *draft, const struct value *value, uint32_t number)
{
    const struct value *a = value->operands[0], *b = value->operands[1];
    if (value->kind == VALUE_WITHIN) {
        uint32_t first = b->number, last = value->operands[2]->number;
        require(draft, a, number ? numbers_between(first, last) : numbers_between(last + 1, first - 1));
    } else if (value->kind == VALUE_XOR && value_is_constant(b)) {
        require(draft, a, numbers_just(number ^ b->number));
    } else if (value->kind == VALUE_AND && value_is_constant(b)) {
        require(draft, a, numbers_with_bits(~number & b->number, number));
    } else if ((value->kind == VALUE_OR && number == 0) ||
               (value->kind == VALUE_AND && number == 1 && numbers_most(a->numbers) == 1 &&
                numbers_most(b->numbers) == 1)) {
        require(draft, a, numbers_just(number));
        require(draft, b, numbers_just(number));
    } else {
        return false;
    }
    return true;
}

/* Each trip of a loop moves its counter's conditions on by a step and adds one more, which mostly rules out
 * very little. */
static bool is_one_of_many(const struct condition_draft *draft, const struct value *value,
                           struct numbers allowed)
{
    enum { MANY = 3, LITTLE = 16 };
    unsigned count = 0;
    for (uint32_t i = 0; i < draft->count; i++)
        count += draft->all[i].value == value;
    return count >= MANY && allowed.first - allowed.last <= LITTLE && allowed.first != allowed.last &&
           !(allowed.zeros | allowed.ones);
}

static void require(struct condition_draft *draft, const struct value *value, struct numbers allowed)
{
    if (draft->steps++ >= MOST_STEPS)
        return;
    struct numbers left = numbers_intersect(allowed, value->numbers);
    draft->is_impossible |= numbers_are_none(left);
    if (draft->is_impossible || numbers_include(allowed, value->numbers) ||
        (numbers_are_one(left) && require_of_operands(draft, value, left.ones)))
        return;
    for (unsigned outcome = 0; outcome < 2 && value->kind == VALUE_SELECT; outcome++)
        if (numbers_are_none(numbers_intersect(allowed, value->operands[1 + outcome]->numbers))) {
            require(draft, value->operands[0], numbers_just(outcome));
            require(draft, value->operands[2 - outcome], allowed);
            return;
        }
    uint32_t offset;
    const struct value *base = value_base(value, &offset);
    struct numbers moved = offset ? numbers_add(allowed, numbers_just(-offset)) : allowed;
    if (offset && numbers_include(allowed, numbers_add(moved, numbers_just(offset)))) {
        if (!is_one_of_many(draft, base, moved))
            require(draft, base, moved);
    } else if (value->kind == VALUE_MULTIPLY && value_is(value->operands[1], UINT32_MAX)) {
        require(draft, value->operands[0], numbers_negate(allowed));
    } else {
        insert(draft, (struct value_condition){value, allowed});
    }
}

static bool solve(struct narrowing *narrowing, struct conditions *set)
{
    narrowing_start(narrowing);
    do
        for (uint32_t i = 0; i < set->count; i++)
            if (!narrowing_require(narrowing, set->all[i].value, set->all[i].allowed))
                return false;
    while (narrowing_goes_on(narrowing));
    for (uint32_t i = 0; i < set->count; i++) {
        set->all[i].known = narrowing_numbers(narrowing, set->all[i].value);
        if (numbers_are_none(set->all[i].known))
            return false;
    }
    return true;
}

static uint64_t bit_of(const struct value *value)
{
    return UINT64_C(1) << value->id % 64;
}

static const struct conditions *finish(struct condition_store *store, const struct condition_draft *draft)
{
    void *result = NULL;
    if (draft->is_impossible || g_hash_table_lookup_extended(store->sets, draft, NULL, &result))
        return result;
    struct conditions *set =
        arena_copy(&store->arena, draft, sizeof *set + draft->count * sizeof *draft->all);
    set->values = 0;
    for (uint32_t i = 0; i < set->count; i++)
        set->values |= bit_of(set->all[i].value);
    set->id = g_hash_table_size(store->sets);
    result = solve(store->narrowing, set) && !bounds_contradict(store->values, set) ? set : NULL;
    g_hash_table_insert(store->sets, set, result);
    return result;
}

/* Leaves the conditions themselves unset, since there is room for many. */
static void start(struct condition_draft *draft)
{
    draft->steps = 0;
    draft->id = draft->count = draft->site = 0;
    draft->is_impossible = false;
}

const struct conditions *conditions_none(struct condition_store *store)
{
    struct condition_draft draft;
    start(&draft);
    return finish(store, &draft);
}

const struct conditions *conditions_of(struct condition_store *store, const struct value *const *tests,
                                       unsigned count)
{
    struct condition_draft draft;
    start(&draft);
    for (unsigned i = 0; i < count; i++)
        require(&draft, tests[i], numbers_just(1));
    return finish(store, &draft);
}

const struct conditions *conditions_change(struct condition_store *store, const struct conditions *set,
                                           uint32_t site, value_rewriter rewrite, void *context,
                                           const struct value *test)
{
    if (set->site < site && !test)
        return set;
    struct condition_draft draft;
    start(&draft);
    for (const struct value_condition *one = set->all; one < set->all + set->count; one++) {
        const struct value *value = one->value->site < site ? one->value : rewrite(context, one->value);
        if (one->value->site < site)
            insert(&draft, *one);
        else if (value)
            require(&draft, value, one->allowed);
    }
    if (test)
        require(&draft, test, numbers_just(1));
    return finish(store, &draft);
}

static bool implies_one(const struct conditions *set, const struct value_condition *consequence)
{
    if (!(set->values & bit_of(consequence->value)))
        return false;
    const struct value_condition *first = set->all, *end = first + set->count, *one;
    while (first < end && first->value != consequence->value)
        first++;
    for (one = first; one < end && one->value == consequence->value; one++)
        if (numbers_equal(consequence->allowed, one->allowed))
            return true;
    end = one;
    for (one = first; one < end; one++)
        if (numbers_include(consequence->allowed, one->known) ||
            numbers_include(consequence->allowed, one->allowed))
            return true;
    return false;
}

bool conditions_imply(const struct conditions *set, const struct conditions *consequence)
{
    if (consequence->values & ~set->values)
        return false;
    for (uint32_t i = 0; set != consequence && i < consequence->count; i++)
        if (!implies_one(set, &consequence->all[i]))
            return false;
    return true;
}

/* Counts the conditions of `set` that `other` does not imply, up to `most`, and gives the last. */
static unsigned count_own(const struct conditions *set, const struct conditions *other, unsigned most,
                          const struct value_condition **own)
{
    unsigned count = 0;
    for (const struct value_condition *one = set->all; one < set->all + set->count && count < most; one++)
        if (!implies_one(other, one))
            *own = one, count++;
    return count;
}

unsigned conditions_distance(const struct conditions *a, const struct conditions *b)
{
    const struct value_condition *own;
    return count_own(a, b, MOST_CONDITIONS, &own) + count_own(b, a, MOST_CONDITIONS, &own);
}

static void add_shared(struct condition_draft *draft, const struct conditions *set,
                       const struct conditions *other)
{
    for (const struct value_condition *one = set->all; one < set->all + set->count; one++)
        if (implies_one(other, one))
            insert(draft, *one);
}

/* Whether `both` has no number that is in neither. */
static bool is_exact_union(struct numbers both, struct numbers a, struct numbers b)
{
    uint32_t bit = (a.zeros & b.ones) | (a.ones & b.zeros);
    bit &= -bit;
    if (bit && numbers_include(a, numbers_intersect(both, numbers_with_bits(a.zeros & bit, a.ones & bit))) &&
        numbers_include(b, numbers_intersect(both, numbers_with_bits(b.zeros & bit, b.ones & bit))))
        return true;
    return numbers_include(a, numbers_intersect(both, numbers_between(a.first, a.last))) &&
           numbers_include(b, numbers_intersect(both, numbers_between(a.last + 1, a.first - 1)));
}

const struct conditions *conditions_either(struct condition_store *store, const struct conditions *a,
                                           const struct conditions *b)
{
    const struct value_condition *own_a = NULL, *own_b = NULL;
    if (count_own(a, b, 2, &own_a) != 1 || count_own(b, a, 2, &own_b) != 1 || own_a->value != own_b->value)
        return NULL;
    struct numbers both = numbers_unite(own_a->allowed, own_b->allowed);
    if (!is_exact_union(both, own_a->allowed, own_b->allowed))
        return NULL;
    struct condition_draft draft;
    start(&draft);
    add_shared(&draft, a, b);
    add_shared(&draft, b, a);
    require(&draft, own_a->value, both);
    return finish(store, &draft);
}

/* The bounds that are tried are those of the types, and those that the other conditions on the value have. */
static struct numbers widened(const struct condition_draft *shared, const struct value *value,
                              struct numbers old, struct numbers both)
{
    uint32_t down = both.first & ~SIGN_BIT, up = ~both.last & ~SIGN_BIT;
    for (const struct value_condition *one = shared->all; one < shared->all + shared->count; one++)
        if (one->value == value) {
            down = MIN(down, both.first - one->allowed.first);
            up = MIN(up, one->allowed.last - both.last);
        }
    down = both.first == old.first ? 0 : down;
    up = both.last == old.last ? 0 : up;
    uint32_t unknown = ~(both.zeros | both.ones), kept = down || up ? ~unknown & (unknown - 1) : UINT32_MAX;
    if ((uint64_t)(both.last - both.first) + down + up > UINT32_MAX)
        return numbers_with_bits(both.zeros & kept, both.ones & kept);
    return numbers_of(both.first - down, both.last + up, both.zeros & kept, both.ones & kept);
}

/* Drops each condition that another on the same value implies. */
static void prune(struct condition_draft *draft)
{
    for (uint32_t i = draft->count; i-- > 0;)
        for (uint32_t k = 0; k < draft->count; k++)
            if (k != i && draft->all[k].value == draft->all[i].value &&
                numbers_include(draft->all[i].allowed, draft->all[k].allowed)) {
                memmove(&draft->all[i], &draft->all[i + 1], (--draft->count - i) * sizeof *draft->all);
                break;
            }
}

const struct conditions *conditions_cover(struct condition_store *store, const struct conditions *old,
                                          const struct conditions *recent, bool widen)
{
    struct condition_draft shared, draft;
    start(&shared);
    add_shared(&shared, old, recent);
    add_shared(&shared, recent, old);
    draft = shared;
    for (const struct value_condition *a = old->all; a < old->all + old->count; a++)
        for (const struct value_condition *b = recent->all; b < recent->all + recent->count; b++)
            if (a->value == b->value && !numbers_equal(a->known, b->known)) {
                struct numbers both = numbers_unite(a->known, b->known);
                require(&draft, a->value, widen ? widened(&shared, a->value, a->known, both) : both);
            }
    prune(&draft);
    return finish(store, &draft);
}
