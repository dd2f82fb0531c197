#include "sim/check/order/workgroup/rings.h"

#include "sim/check/values/algebra.h"
#include "sim/check/values/trips.h"

static bool counts_trips(const struct workgroup_state *state)
{
    for (unsigned i = 0; i < state->groups->len; i++)
        for (unsigned k = 0; k < state_group(state, i)->live->count; k++)
            if (state_group(state, i)->values[k]->has_trips)
                return true;
    return false;
}

/* A loop with no barrier leaves the trips to one round it, unless its own counter is divided. A loop's bound
 * may be the dividend, after the loop. */
bool ring_has_turned(const struct workgroup_state *before, const struct workgroup_state *after, bool is_loop)
{
    bool has_met = is_loop && before->phase != after->phase, has_turned = false;
    for (unsigned i = 0; i < before->groups->len; i++) {
        const struct wave_group *a = state_group(before, i), *b = state_group(after, i);
        for (unsigned k = 0; k < a->live->count; k++) {
            const struct live_register *live = &a->live->of[k];
            int32_t distance;
            if ((live->divisor || live->is_lds_address) &&
                value_distance(a->values[k], b->values[k], &distance))
                has_turned |= live->divisor ? has_met || distance : has_met && distance;
        }
    }
    return has_turned && !counts_trips(before) && !counts_trips(after);
}

/* By the first counter. Any that disagrees is merged like other values. */
static int32_t turns_between(const struct workgroup_state *before, const struct workgroup_state *after)
{
    for (unsigned i = 0; i < before->groups->len; i++) {
        const struct wave_group *a = state_group(before, i), *b = state_group(after, i);
        for (unsigned k = 0; k < a->live->count; k++) {
            int32_t distance;
            int64_t step = (int32_t)trips_step(a->values[k], before->trips);
            if (step && value_distance(a->values[k], b->values[k], &distance) && distance % step == 0)
                return (int32_t)(distance / step);
        }
    }
    return 0;
}

struct workgroup_state *ring_turn_back(struct value_store *store, const struct workgroup_state *before,
                                       const struct workgroup_state *after)
{
    const struct value *trips = before->trips;
    int32_t turns = trips && trips == after->trips ? turns_between(before, after) : 0;
    if (turns <= 0)
        return NULL;
    const struct value *fewer = value_with(store, VALUE_ADD, trips, -turns);
    struct workgroup_state *copy = workgroup_state_copy(after);
    bool is_whole = true;
    for (unsigned i = 0; i < copy->groups->len; i++) {
        struct wave_group *group = state_group(copy, i);
        for (unsigned k = 0; k < group->live->count + group->fact_count; k++) {
            const struct value **value =
                k < group->live->count ? &group->values[k] : &group->facts[k - group->live->count];
            *value = value_replace(store, *value, trips, fewer);
            is_whole &= *value != NULL;
        }
    }
    if (!is_whole)
        g_clear_pointer(&copy, workgroup_state_free);
    return copy;
}
