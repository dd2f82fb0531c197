/* A register that differs gets a new leaf. Registers that differ in the same way share it, so that the
 * counters of waves in different copies of a loop are still known to agree. */
#include "sim/check/order/workgroup/merge.h"

#include "sim/check/order/workgroup/rings.h"
#include "sim/check/values/algebra.h"

/* A register that goes from `into` plus some offset to `from` plus that offset and `step`. */
struct difference {
    const struct value *into, *from; /* NULL for a constant. */
    uint32_t step;
    const struct value *leaf; /* Stands for the first such register, whose offset is this: */
    uint32_t offset;
};

struct merge {
    struct work_items *items;
    GArray *differences;
    uint32_t site;
    uint32_t waves[2];
    enum variation variation; /* Among whom it is the same which of the two is the case. */
    bool widens, changed;
    uint32_t own_site, first_site;
    struct condition_store *conditions;
    const struct value *trips; /* A new leaf for the counters, or NULL. */
};

static struct merge merge_start(struct merger *merger)
{
    return (struct merge){merger->items,
                          g_array_new(FALSE, FALSE, sizeof(struct difference)),
                          ++merger->last_site,
                          {UINT32_MAX, UINT32_MAX},
                          .first_site = UINT32_MAX,
                          .conditions = merger->conditions};
}

/* Whether an earlier widening made it, so that it stands for any value. */
static bool is_own(const struct merge *merge, const struct value *base)
{
    return base && base->kind == VALUE_JOIN && base->site == merge->own_site;
}

static struct numbers numbers_covering(const struct merge *merge, struct numbers a, struct numbers b,
                                       bool again)
{
    if (numbers_include(a, b))
        return a;
    struct numbers both = numbers_unite(a, b);
    if (!merge->widens || (!again && numbers_most(both) <= 1))
        return both;
    uint32_t known = both.zeros | both.ones, low_bits = known & ~(known + 1);
    return numbers_with_bits(both.zeros & low_bits, both.ones & low_bits);
}

static const struct value *leaf_covering(struct merge *merge, const struct value *a, const struct value *b,
                                         bool a_is_own)
{
    struct work_items *items = merge->items;
    const struct value *leaf = value_leaf(
        items->store, (struct value){VALUE_JOIN, merge->differences->len, .site = merge->site,
                                     .numbers = numbers_covering(merge, a->numbers, b->numbers, a_is_own),
                                     .variation = MAX(merge->variation, MAX(a->variation, b->variation))});
    const struct item_table *before = known_table(items, a),
                            *table = table_covering(items, before, merge->waves[0], known_table(items, b),
                                                    merge->waves[1]);
    if (leaf->kind == VALUE_JOIN)
        tabulate_as(items, leaf, table);
    merge->changed |= !a_is_own || table != before || leaf->variation != a->variation ||
                      !numbers_include(a->numbers, leaf->numbers);
    return leaf;
}

static bool are_equal(struct work_items *items, const struct value *a, const struct value *b)
{
    if (a == b)
        return true;
    struct tabulation left = tabulate(items, a), right = tabulate(items, b);
    return left.base == right.base && left.table == right.table && !left.table->unknowns;
}

static const struct value *value_covering(struct merge *merge, const struct value *a, const struct value *b)
{
    uint32_t a_offset, b_offset;
    struct difference difference = {value_unknown_part(a, &a_offset), value_unknown_part(b, &b_offset)};
    bool a_is_own = is_own(merge, difference.into);
    if (!a_is_own && are_equal(merge->items, a, b))
        return a;
    difference.step = b_offset - a_offset;
    if (merge->trips && difference.into == difference.from) {
        merge->changed |= difference.step != 0;
        return value_binary(merge->items->store, VALUE_ADD, a,
                            value_with(merge->items->store, VALUE_MULTIPLY, merge->trips, difference.step));
    }
    for (unsigned i = 0; i < merge->differences->len; i++) {
        const struct difference *known = &g_array_index(merge->differences, struct difference, i);
        if (known->into != difference.into)
            continue;
        if (known->from == difference.from && known->step == difference.step)
            return value_with(merge->items->store, VALUE_ADD, known->leaf, a_offset - known->offset);
        merge->changed = true;
    }
    difference.leaf = leaf_covering(merge, a, b, a_is_own);
    difference.offset = a_offset;
    g_array_append_val(merge->differences, difference);
    return difference.leaf;
}

/* A counter that is below a count on every trip. Each test is of one of the two groups, or of their merge. */
struct counter_fact {
    const struct value *before, *merged;
};

static bool find_counter_fact(const struct merge *merge, const struct wave_group *const groups[2],
                              const struct value **merged, unsigned counter, unsigned count,
                              struct counter_fact *fact)
{
    struct value_store *store = merge->items->store;
    static const uint32_t biases[] = {SIGN_BIT, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(biases); i++) {
        const struct value **values[] = {groups[0]->values, groups[1]->values, merged}, *tests[3];
        for (unsigned k = 0; k < 3; k++)
            tests[k] =
                value_binary(store, VALUE_LESS, value_with(store, VALUE_ADD, values[k][counter], biases[i]),
                             value_with(store, VALUE_ADD, values[k][count], biases[i]));
        *fact = (struct counter_fact){tests[0], tests[2]};
        if (facts_imply(merge->conditions, store, groups[0], tests[0]) &&
            facts_imply(merge->conditions, store, groups[1], tests[1]))
            return true;
    }
    return false;
}

/* Only for a count whose remainder is still to be tested. Returns how many. */
static unsigned find_counter_facts(const struct merge *merge, const struct wave_group *const groups[2],
                                   const struct value **values, struct counter_fact facts[MAX_FACTS])
{
    const struct live_registers *live = groups[0]->live;
    unsigned found = 0;
    for (unsigned count = 0; count < live->count; count++) {
        if (!live->of[count].gives_remainder || values[count]->variation != SAME_IN_WORKGROUP ||
            value_is_constant(values[count]))
            continue;
        for (unsigned i = 0; i < live->count && live->of[i].reg < REG_VCC && found < MAX_FACTS; i++)
            found += i != count && values[i] != groups[0]->values[i] &&
                     find_counter_fact(merge, groups, values, i, count, &facts[found]);
    }
    return found;
}

/* `values` are the merged ones, which `into` does not have yet. */
static void merge_facts(struct merge *merge, struct wave_group *into, const struct wave_group *from,
                        const struct value **values)
{
    struct counter_fact counters[MAX_FACTS];
    unsigned kept = 0,
             counter_count =
                 merge->widens
                     ? find_counter_facts(merge, (const struct wave_group *[]){into, from}, values, counters)
                     : 0;
    for (unsigned i = 0; i < into->fact_count; i++) {
        bool is_shared = false, is_restated = false;
        for (unsigned k = 0; k < from->fact_count; k++)
            is_shared |= into->facts[i] == from->facts[k];
        for (unsigned k = 0; k < counter_count; k++)
            is_restated |= into->facts[i] == counters[k].before;
        merge->changed |= !is_shared && !is_restated;
        if (is_shared && !is_restated)
            into->facts[kept++] = into->facts[i];
    }
    into->fact_count = kept;
    for (unsigned i = 0; i < counter_count; i++)
        facts_learn(into, counters[i].merged);
}

static void merge_accesses(struct merge *merge, GArray *into, const GArray *from)
{
    for (unsigned i = 0; i < from->len; i++) {
        struct tracked_access access = g_array_index(from, struct tracked_access, i);
        struct byte_reach *bytes = &access.bytes;
        /* A base from inside the loop would be another on each trip. No access is made with this one. */
        if (bytes->base && bytes->base->site >= merge->first_site) {
            bytes->base = value_leaf(merge->items->store, (struct value){VALUE_JOIN, .numbers = ALL_NUMBERS,
                                                                         .variation = VARIES_BY_LANE});
            bytes->offset = 0;
        }
        if (bytes->guard && bytes->guard->site >= merge->first_site)
            bytes->guard = NULL;
        merge->changed |= accesses_cover(into, &access);
    }
}

static void merge_group(struct merge *merge, struct wave_group *into, const struct wave_group *from)
{
    g_assert(into->live == from->live);
    g_autofree const struct value **values = g_new(const struct value *, into->live->count);
    for (unsigned i = 0; i < into->live->count; i++)
        values[i] = value_covering(merge, into->values[i], from->values[i]);
    merge_facts(merge, into, from, values);
    g_free(into->values);
    into->values = g_steal_pointer(&values);
    merge_accesses(merge, into->in_flight, from->in_flight);
    merge_accesses(merge, into->exposed, from->exposed);
    into->went_back |= from->went_back;
    into->waves |= from->waves;
}

/* Groups with no wave in common are left apart if a table cannot hold the LDS addresses of both. */
static bool belong_together(struct work_items *items, const struct wave_group *a, const struct wave_group *b)
{
    for (unsigned i = 0; i < a->live->count && !(a->waves & b->waves); i++)
        if (a->live->of[i].is_lds_address && !are_equal(items, a->values[i], b->values[i]) &&
            (!known_table(items, a->values[i]) || !known_table(items, b->values[i])))
            return false;
    return true;
}

void merge_groups(struct merger *merger, struct workgroup_state *state)
{
    unsigned count = state->groups->len;
    for (unsigned i = 0; i < state->groups->len; i++) {
        struct wave_group *into = state_group(state, i);
        for (unsigned k = i + 1;
             k < state->groups->len && wave_groups_compare(into, state_group(state, k)) == 0; k++) {
            if (!belong_together(merger->items, into, state_group(state, k)))
                continue;
            struct merge merge = merge_start(merger);
            merge.waves[0] = into->waves;
            merge.waves[1] = state_group(state, k)->waves;
            merge.variation = SAME_IN_WAVE;
            merge_group(&merge, into, state_group(state, k));
            g_array_unref(merge.differences);
            g_ptr_array_remove_index(state->groups, k--);
        }
    }
    if (state->groups->len < count)
        workgroup_state_sort(state);
}

static bool merge_each_group(struct merge *merge, struct workgroup_state *into,
                             const struct workgroup_state *from)
{
    if (ring_has_turned(into, from, merge->widens))
        into->trips = merge->trips = value_leaf(
            merge->items->store, (struct value){VALUE_TRIPS, .site = merge->site, .numbers = ALL_NUMBERS});
    for (unsigned i = 0; i < into->groups->len; i++)
        merge_group(merge, state_group(into, i), state_group(from, i));
    into->ended |= from->ended;
    g_array_unref(merge->differences);
    return merge->changed;
}

void merge_states(struct merger *merger, struct workgroup_state *into, const struct workgroup_state *from)
{
    struct merge merge = merge_start(merger);
    merge_each_group(&merge, into, from);
}

bool widen_state(struct merger *merger, struct workgroup_state *into, const struct workgroup_state *from,
                 uint32_t first_site)
{
    struct merge merge = merge_start(merger);
    merge.widens = true;
    merge.own_site = into->site;
    struct workgroup_state *turned = ring_turn_back(merger->items->store, into, from);
    merge.first_site = turned ? MIN(first_site, into->trips->site) : first_site;
    into->site = merge.site;
    bool changed = merge_each_group(&merge, into, turned ? turned : from);
    g_clear_pointer(&turned, workgroup_state_free);
    return changed;
}
