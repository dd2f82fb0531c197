#include "sim/check/order/workgroup/variants.h"

/* A counter has ever more values, but its place in a ring may still choose a buffer. */
enum precision { BY_NOTHING, BY_PLACE, BY_VALUE };

struct value_grain {
    enum precision precision;
    int64_t
        turn; /* What a counter gains in a whole turn of its ring; 0 where only its low bits are compared. */
};

enum { STATES_PER_PRECISION = 12, MOST_STATES_BY_TEST = 96, LOW_BITS = 3 };

/* Twice a divisor makes a ring of six or ten one of three or five. */
static unsigned ring_places(unsigned divisor)
{
    return divisor ? 2 * divisor : LOW_BITS + 1;
}

static unsigned value_count(const struct workgroup_state *state)
{
    unsigned count = 0;
    for (unsigned i = 0; i < state->groups->len; i++)
        count += state_group(state, i)->live->count;
    return count;
}

struct variants *variants_new(struct workgroup_state *state, enum walk_detail detail, uint32_t first_site)
{
    bool is_thorough = detail == WALK_THOROUGH, is_rough = detail == WALK_ROUGH;
    struct variants *variants = g_new(struct variants, 1);
    *variants = (struct variants){g_ptr_array_new_with_free_func(workgroup_state_free),
                                  g_new(struct value_grain, value_count(state)),
                                  STATES_PER_PRECISION,
                                  is_thorough,
                                  !is_rough,
                                  first_site};
    struct value_grain *grain = variants->grains;
    for (unsigned i = 0; i < state->groups->len; i++) {
        const struct live_registers *live = state_group(state, i)->live;
        for (unsigned k = 0; k < live->count; k++)
            *grain++ = (struct value_grain){is_thorough || live->of[k].is_lds_address  ? BY_VALUE
                                            : live->of[k].gives_remainder && !is_rough ? BY_PLACE
                                                                                       : BY_NOTHING,
                                            live->of[k].divisor ? ring_places(live->of[k].divisor) : 0};
    }
    g_ptr_array_add(variants->states, state);
    return variants;
}

void variants_free(void *pointer)
{
    struct variants *variants = pointer;
    g_ptr_array_unref(variants->states);
    g_free(variants->grains);
    g_free(variants);
}

static unsigned low_bits_of(const struct value *value)
{
    return (value->numbers.zeros & LOW_BITS) * (LOW_BITS + 1) + (value->numbers.ones & LOW_BITS);
}

static bool are_alike(struct work_items *items, const struct value *a, const struct value *b,
                      struct value_grain grain)
{
    if (a == b || grain.precision == BY_NOTHING)
        return true;
    int32_t distance;
    if (grain.precision == BY_PLACE && grain.turn && value_distance(a, b, &distance))
        return distance % grain.turn == 0;
    if (grain.turn && (a->has_trips || b->has_trips))
        return false;
    if (grain.precision == BY_PLACE)
        return low_bits_of(a) == low_bits_of(b);
    struct tabulation left = tabulate(items, a), right = tabulate(items, b);
    /* A base that the function made may be a new one on every trip. */
    if (left.base && left.base->site && right.base && right.base->site)
        return true;
    return left.base == right.base && left.table == right.table;
}

/* Whatever the order of the list. */
static uint64_t digest_of(const GArray *accesses)
{
    uint64_t digest = 0;
    for (unsigned i = 0; i < accesses->len; i++) {
        const struct tracked_access *access = &g_array_index(accesses, struct tracked_access, i);
        digest += (access->statement + UINT64_C(1)) * (2 * access->age + 1) * (access->waves | 1);
    }
    return digest;
}

static bool states_are_alike(const struct variants *variants, struct work_items *items,
                             const struct workgroup_state *a, const struct workgroup_state *b)
{
    const struct value_grain *grain = variants->grains;
    for (unsigned i = 0; i < a->groups->len; i++) {
        const struct wave_group *left = state_group(a, i), *right = state_group(b, i);
        if (variants->by_owed_tests && memcmp(left->owed, right->owed, sizeof left->owed) != 0)
            return false;
        for (unsigned k = 0; k < left->live->count; k++)
            if (!are_alike(items, left->values[k], right->values[k], *grain++))
                return false;
        if (variants->by_accesses && (digest_of(left->in_flight) != digest_of(right->in_flight) ||
                                      digest_of(left->exposed) != digest_of(right->exposed)))
            return false;
    }
    return true;
}

static const struct value *value_in(const struct variants *variants, unsigned state, unsigned group,
                                    unsigned index)
{
    return state_group(variants->states->pdata[state], group)->values[index];
}

static unsigned count_distinct(const struct variants *variants, struct work_items *items, unsigned group,
                               unsigned index, struct value_grain grain)
{
    unsigned count = 0;
    for (unsigned i = 0; i < variants->states->len && grain.precision != BY_NOTHING; i++) {
        unsigned k = 0;
        while (k < i && !are_alike(items, value_in(variants, i, group, index),
                                   value_in(variants, k, group, index), grain))
            k++;
        count += k == i;
    }
    return count;
}

/* The greatest power of two in a counter's step; 0 if it has none. */
static uint32_t stride_of(const struct variants *variants, unsigned group, unsigned index)
{
    uint32_t distances = 0;
    int32_t distance;
    for (unsigned i = 1; i < variants->states->len; i++)
        if (value_distance(value_in(variants, i - 1, group, index), value_in(variants, i, group, index),
                           &distance))
            distances |= distance;
    return distances & -distances;
}

/* Gives up detail in the registers that take the most values. */
static void coarsen(struct variants *variants, struct work_items *items)
{
    const struct workgroup_state *first = variants->states->pdata[0];
    g_autofree unsigned *counts = g_new(unsigned, value_count(first));
    unsigned total = 0, most = 0, divisor = 0;
    for (unsigned i = 0; i < first->groups->len; i++)
        for (unsigned k = 0; k < state_group(first, i)->live->count; k++, total++) {
            counts[total] = count_distinct(variants, items, i, k, variants->grains[total]);
            most = MAX(most, counts[total]);
            divisor = MAX(divisor, state_group(first, i)->live->of[k].divisor);
        }
    total = 0;
    for (unsigned i = 0; i < first->groups->len; i++)
        for (unsigned k = 0; k < state_group(first, i)->live->count; k++, total++) {
            struct value_grain *grain = &variants->grains[total];
            if (counts[total] <= 1 || 4 * counts[total] <= 3 * most)
                continue;
            if (--grain->precision == BY_PLACE && state_group(first, i)->live->of[k].is_lds_address)
                grain->turn = (int64_t)ring_places(divisor) * stride_of(variants, i, k);
        }
    variants->by_accesses &= 2 * most > variants->states->len;
    variants->by_owed_tests &= variants->limit < MOST_STATES_BY_TEST;
    /* Each place in a ring is met with numbers, and then with trips. */
    variants->limit += MAX(STATES_PER_PRECISION, 2 * ring_places(divisor));
}

struct workgroup_state *variants_match(struct variants *variants, struct work_items *items,
                                       const struct workgroup_state *state)
{
    for (unsigned i = variants->states->len; i-- > 0;)
        if (states_are_alike(variants, items, variants->states->pdata[i], state))
            return variants->states->pdata[i];
    if (variants->states->len < variants->limit)
        return NULL;
    coarsen(variants, items);
    return variants_match(variants, items, state);
}
