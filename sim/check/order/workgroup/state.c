#include "sim/check/order/workgroup/state.h"

#include "base/sorted.h"

bool accesses_cover(GArray *accesses, const struct tracked_access *access)
{
    struct tracked_access *partner = NULL;
    unsigned end =
        COUNT_UP_TO(accesses->data, accesses->len, struct tracked_access, statement, access->statement);
    for (unsigned i = end; i-- > 0;) {
        struct tracked_access *known = &g_array_index(accesses, struct tracked_access, i);
        if (known->statement != access->statement)
            break;
        if (memcmp(known, access, offsetof(struct tracked_access, waves)) != 0)
            continue;
        if (known->age <= access->age && milestones_within(known->milestones, access->milestones) &&
            !(access->waves & ~known->waves))
            return false;
        if (!partner && (known->age == access->age || known->waves == access->waves))
            partner = known;
    }
    if (partner) {
        partner->waves |= access->waves;
        partner->age = MIN(partner->age, access->age);
        partner->milestones = milestones_least(partner->milestones, access->milestones);
    } else {
        g_array_insert_vals(accesses, end, access, 1);
    }
    return true;
}

bool accesses_are_crowded(const GArray *accesses)
{
    enum { CROWD = 256 };
    const struct tracked_access *all = (const struct tracked_access *)accesses->data;
    for (unsigned i = CROWD; i < accesses->len; i += CROWD)
        if (all[i].statement == all[i - CROWD].statement)
            return true;
    return false;
}

struct wave_group *wave_group_new(uint32_t waves)
{
    struct wave_group *group = g_new0(struct wave_group, 1);
    group->waves = waves;
    group->last_signal = NO_STATEMENT;
    group->in_flight = g_array_new(FALSE, FALSE, sizeof(struct tracked_access));
    group->exposed = g_array_new(FALSE, FALSE, sizeof(struct tracked_access));
    return group;
}

struct wave_group *wave_group_copy(const struct wave_group *group)
{
    struct wave_group *copy = g_memdup2(group, sizeof *group);
    copy->values = g_memdup2(group->values, group->live->count * sizeof(const struct value *));
    copy->in_flight = g_array_copy(group->in_flight);
    copy->exposed = g_array_copy(group->exposed);
    return copy;
}

void wave_group_free(void *pointer)
{
    struct wave_group *group = pointer;
    g_free(group->values);
    g_array_unref(group->in_flight);
    g_array_unref(group->exposed);
    g_free(group);
}

void wave_group_narrow(struct wave_group *group, uint32_t waves)
{
    if (group->waves & ~waves) {
        for (unsigned i = 0; i < group->in_flight->len; i++)
            g_array_index(group->in_flight, struct tracked_access, i).waves &= waves;
        DROP_ACCESSES(group->in_flight, !access->waves);
    }
    group->waves &= waves;
}

void wave_group_owe(struct wave_group *group, const struct value *test)
{
    memmove(group->owed + 1, group->owed, (MAX_OWED_TESTS - 1) * sizeof(const struct value *));
    group->owed[0] = test;
    group->barriers_since_owed = 0;
}

void wave_group_discharge(struct wave_group *group, const struct value *test)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < MAX_OWED_TESTS; i++) {
        const struct value *owed = g_steal_pointer(&group->owed[i]);
        if (test && owed != test)
            group->owed[kept++] = owed;
    }
}

int wave_groups_compare(const struct wave_group *a, const struct wave_group *b)
{
    int order = COMPARE(frame_rank(a->frame, a->node), frame_rank(b->frame, b->node));
    order = order ? order : COMPARE(a->frame->id, b->frame->id);
    order = order ? order : COMPARE(a->frame->places[a->node], b->frame->places[b->node]);
    order = order ? order : COMPARE(a->statement, b->statement);
    return order ? order : memcmp(&a->barriers, &b->barriers, sizeof a->barriers);
}

struct workgroup_state *workgroup_state_new(void)
{
    struct workgroup_state *state = g_new0(struct workgroup_state, 1);
    state->groups = g_ptr_array_new_with_free_func(wave_group_free);
    return state;
}

struct workgroup_state *workgroup_state_copy(const struct workgroup_state *state)
{
    struct workgroup_state *copy = workgroup_state_new();
    copy->ended = state->ended;
    copy->phase = state->phase;
    copy->trips = state->trips;
    for (unsigned i = 0; i < state->groups->len; i++)
        g_ptr_array_add(copy->groups, wave_group_copy(state_group(state, i)));
    return copy;
}

void workgroup_state_free(void *state)
{
    g_ptr_array_unref(((struct workgroup_state *)state)->groups);
    g_free(state);
}

static int compare_with_waves(const void *left, const void *right)
{
    const struct wave_group *a = *(void *const *)left, *b = *(void *const *)right;
    int order = wave_groups_compare(a, b);
    return order ? order : COMPARE(a->waves, b->waves);
}

void workgroup_state_sort(struct workgroup_state *state)
{
    if (state->groups->len > 1)
        g_ptr_array_sort(state->groups, compare_with_waves);
}

int workgroup_states_compare(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
    const GPtrArray *left = ((const struct workgroup_state *)a)->groups,
                    *right = ((const struct workgroup_state *)b)->groups;
    for (unsigned i = 0; i < left->len && i < right->len; i++) {
        int order = compare_with_waves(&left->pdata[i], &right->pdata[i]);
        if (order)
            return order;
    }
    /* One that has lost a group is further on. */
    return COMPARE(right->len, left->len);
}
