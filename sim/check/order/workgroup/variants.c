#include "sim/check/order/workgroup/variants.h"

/* A counter has ever more values, but its low bits may still choose a buffer. */
enum precision { BY_NOTHING, BY_LOW_BITS, BY_VALUE };

enum { STATES_PER_PRECISION = 12, MOST_STATES_BY_TEST = 96, LOW_BITS = 3 };

static unsigned value_count(const struct workgroup_state *state)
{
    unsigned count = 0;
    for (unsigned i = 0; i < state->groups->len; i++)
        count += state_group(state, i)->live->count;
    return count;
}

struct variants *variants_new(struct workgroup_state *state, bool is_thorough, uint32_t first_site)
{
    struct variants *variants = g_new(struct variants, 1);
    *variants = (struct variants){g_ptr_array_new_with_free_func(workgroup_state_free),
                                  g_malloc(value_count(state)),
                                  STATES_PER_PRECISION,
                                  is_thorough,
                                  true,
                                  first_site};
    uint8_t *precision = variants->precisions;
    for (unsigned i = 0; i < state->groups->len; i++) {
        const struct live_registers *live = state_group(state, i)->live;
        for (unsigned k = 0; k < live->count; k++)
            *precision++ = is_thorough || live->of[k].is_lds_address ? BY_VALUE
                           : live->of[k].gives_remainder             ? BY_LOW_BITS
                                                                     : BY_NOTHING;
    }
    g_ptr_array_add(variants->states, state);
    return variants;
}

void variants_free(void *pointer)
{
    struct variants *variants = pointer;
    g_ptr_array_unref(variants->states);
    g_free(variants->precisions);
    g_free(variants);
}

static unsigned low_bits_of(const struct value *value)
{
    return (value->numbers.zeros & LOW_BITS) * (LOW_BITS + 1) + (value->numbers.ones & LOW_BITS);
}

static bool are_alike(struct work_items *items, const struct value *a, const struct value *b,
                      enum precision precision)
{
    if (a == b || precision == BY_NOTHING)
        return true;
    if (precision == BY_LOW_BITS)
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
    const uint8_t *precision = variants->precisions;
    for (unsigned i = 0; i < a->groups->len; i++) {
        const struct wave_group *left = state_group(a, i), *right = state_group(b, i);
        if (variants->by_owed_tests && memcmp(left->owed, right->owed, sizeof left->owed) != 0)
            return false;
        for (unsigned k = 0; k < left->live->count; k++)
            if (!are_alike(items, left->values[k], right->values[k], *precision++))
                return false;
        if (variants->by_accesses && (digest_of(left->in_flight) != digest_of(right->in_flight) ||
                                      digest_of(left->exposed) != digest_of(right->exposed)))
            return false;
    }
    return true;
}

static unsigned count_distinct(const struct variants *variants, struct work_items *items, unsigned group,
                               unsigned index, enum precision precision)
{
    void **states = variants->states->pdata;
    unsigned count = 0;
    for (unsigned i = 0; i < variants->states->len && precision != BY_NOTHING; i++) {
        unsigned k = 0;
        while (k < i && !are_alike(items, state_group(states[i], group)->values[index],
                                   state_group(states[k], group)->values[index], precision))
            k++;
        count += k == i;
    }
    return count;
}

/* Gives up detail in the registers that take the most values. */
static void coarsen(struct variants *variants, struct work_items *items)
{
    const struct workgroup_state *first = variants->states->pdata[0];
    g_autofree unsigned *counts = g_new(unsigned, value_count(first));
    unsigned total = 0, most = 0;
    for (unsigned i = 0; i < first->groups->len; i++)
        for (unsigned k = 0; k < state_group(first, i)->live->count; k++, total++) {
            counts[total] = count_distinct(variants, items, i, k, variants->precisions[total]);
            most = MAX(most, counts[total]);
        }
    for (unsigned i = 0; i < total; i++)
        if (counts[i] > 1 && 4 * counts[i] > 3 * most)
            variants->precisions[i]--;
    variants->by_accesses &= 2 * most > variants->states->len;
    variants->by_owed_tests &= variants->limit < MOST_STATES_BY_TEST;
    variants->limit += STATES_PER_PRECISION;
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
