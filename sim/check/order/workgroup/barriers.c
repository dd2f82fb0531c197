#include "sim/check/order/workgroup/barriers.h"

uint32_t barrier_set(int id)
{
    if (id >= 1 && id <= LAST_NAMED_BARRIER)
        return 1U << id;
    return id == BARRIER_ID_WORKGROUP ? WORKGROUP_BARRIER : id == BARRIER_ID_CLUSTER ? CLUSTER_BARRIER : 0;
}

static void add_fault(GHashTable *faults, const struct wave_group *group, enum fault_kind kind,
                      enum severity severity, uint32_t cause)
{
    order_faults_add(faults, &(struct order_fault){group->statement, kind, cause, severity});
}

static void expose(struct workgroup_state *state, const struct wave_group *group,
                   struct tracked_access access)
{
    access.bytes.guard = NULL;
    /* The workgroup's next barrier sets it apart, unless these waves have signalled that one already. */
    access.ends_at = ~group->barriers.signalled & WORKGROUP_BARRIER;
    for (unsigned i = 0; i < state->groups->len; i++) {
        uint32_t waves = state_group(state, i)->waves | access.waves;
        if (waves & (waves - 1))
            accesses_cover(state_group(state, i)->exposed, &access);
    }
}

void barriers_expose(struct workgroup_state *state, const struct wave_group *group,
                     const struct tracked_access *access)
{
    expose(state, group, *access);
}

/* Past the barrier, this signal speaks for what these waves had in flight at earlier ones. */
static void supersede(GArray *exposed, uint32_t waves, uint32_t barriers)
{
    for (unsigned i = 0; i < exposed->len; i++) {
        struct tracked_access *access = &g_array_index(exposed, struct tracked_access, i);
        if (access->waves & waves)
            access->ends_at |= barriers & ~WORKGROUP_BARRIER;
    }
}

/* Any wave may signal a named barrier again and again, but one that has joined it has a single bit in which
 * to hear that it completed. */
static void signal_barrier(GHashTable *faults, struct workgroup_state *state, struct wave_group *group,
                           uint32_t barriers)
{
    struct barrier_progress *own = &group->barriers;
    uint32_t certain = barriers & (barriers - 1) ? 0 : barriers;
    if (own->signalled & certain)
        add_fault(faults, group, FAULT_SECOND_SIGNAL,
                  certain & NAMED_BARRIERS ? SEVERITY_WARNING : SEVERITY_ERROR, group->last_signal);
    own->signalled |= certain & (~NAMED_BARRIERS | (own->joined == certain ? certain : 0));
    own->offered |= barriers & NAMED_BARRIERS;
    own->unsure &= ~(certain & ~NAMED_BARRIERS);
    group->last_signal = group->statement;
    for (unsigned i = 0; i < state->groups->len; i++) {
        bool is_other = state_group(state, i) != group;
        state_group(state, i)->barriers.due |= barriers & (CLUSTER_BARRIER | (is_other ? NAMED_BARRIERS : 0));
        supersede(state_group(state, i)->exposed, group->waves, barriers);
    }
    for (unsigned i = 0; i < group->in_flight->len; i++) {
        struct tracked_access access = g_array_index(group->in_flight, struct tracked_access, i);
        access.signal = group->statement;
        access.ahead_of = barriers;
        if (!(access.traits & ACCESS_ARRIVES))
            expose(state, group, access);
    }
}

/* A wait with the number of any named barrier is for the one that the wave has joined. */
static void await_barrier(GHashTable *faults, struct wave_group *group, uint32_t barrier)
{
    struct barrier_progress *own = &group->barriers;
    if (barrier & NAMED_BARRIERS)
        barrier = own->joined;
    if (!barrier)
        add_fault(faults, group, FAULT_NOT_JOINED, SEVERITY_ERROR, NO_STATEMENT);
    if (barrier & WORKGROUP_BARRIER & ~own->signalled & ~own->unsure)
        add_fault(faults, group, FAULT_NO_OWN_SIGNAL, SEVERITY_ERROR, NO_STATEMENT);
    own->awaited = barrier;
}

void barriers_step(GHashTable *faults, struct workgroup_state *state, struct wave_group *group,
                   enum barrier_operation operation, uint32_t barriers)
{
    if (operation == BARRIER_JOIN || operation == BARRIER_LEAVE) {
        group->barriers.joined = barriers & NAMED_BARRIERS;
        group->barriers.signalled &= ~NAMED_BARRIERS;
    } else if (barriers) {
        if (operation != BARRIER_WAIT)
            signal_barrier(faults, state, group, barriers);
        if (operation != BARRIER_SIGNAL)
            await_barrier(faults, group, barriers);
    }
}

static bool was_last_signal(const struct workgroup_state *state, uint32_t signal)
{
    for (unsigned i = 0; i < state->groups->len; i++)
        if (state_group(state, i)->last_signal == signal)
            return true;
    return false;
}

/* Takes the waves out of the groups from `first` up to `end`, with what their signals had exposed. */
static void withdraw_waves(struct workgroup_state *state, unsigned first, unsigned end, uint32_t waves)
{
    for (unsigned i = end; i-- > first;) {
        wave_group_narrow(state_group(state, i), ~waves);
        if (!state_group(state, i)->waves)
            g_ptr_array_remove_index(state->groups, i);
    }
    for (unsigned i = 0; i < state->groups->len; i++)
        DROP_ACCESSES(state_group(state, i)->exposed,
                      access->ahead_of == WORKGROUP_BARRIER && !was_last_signal(state, access->signal));
}

struct workgroup_state *barriers_part_ways(struct workgroup_state *state)
{
    uint32_t later = 0;
    for (unsigned i = state->groups->len; i-- > 0; later |= state_group(state, i)->waves) {
        uint32_t in_doubt = state_group(state, i)->waves & later;
        if (!in_doubt)
            continue;
        struct workgroup_state *other = workgroup_state_copy(state);
        withdraw_waves(state, i + 1, state->groups->len, in_doubt);
        withdraw_waves(other, i, i + 1, in_doubt);
        return other;
    }
    return NULL;
}

static void pass_barrier(struct wave_group *group)
{
    struct barrier_progress *own = &group->barriers;
    uint32_t passed = own->awaited;
    DROP_ACCESSES(group->exposed, access->ends_at & passed);
    for (unsigned i = 0; i < group->exposed->len; i++) {
        struct tracked_access *access = &g_array_index(group->exposed, struct tracked_access, i);
        access->ahead_of = access->ahead_of & passed ? 0 : access->ahead_of;
        access->ends_at |= passed & WORKGROUP_BARRIER;
    }
    own->signalled &= ~passed;
    own->unsure &= ~(passed & WORKGROUP_BARRIER);
    /* Where it is not known which named barrier that was, none is used up. */
    uint32_t used = passed & (passed - 1) ? 0 : passed;
    own->due &= ~used;
    own->offered &= ~used;
    own->awaited = 0;
    group->statement++;
    if (++group->barriers_since_owed >= 2)
        wave_group_discharge(group, NULL);
}

/* The reasons to let waves pass, best first. */
enum passage { PASS_DUE, PASS_ALONE, PASS_STUCK };

static uint32_t passable(const struct barrier_progress *own, enum passage passage)
{
    return passage == PASS_DUE
               ? own->due
               : ~WORKGROUP_BARRIER & (passage == PASS_ALONE ? own->offered | own->unsure : UINT32_MAX);
}

/* A named barrier is taken to complete once every wave that can get to a signal has done so, which needs no
 * count of its members. Waves that only have their own signal to go by are the last to be let through. */
void barriers_complete(GHashTable *faults, struct workgroup_state *state)
{
    uint32_t complete = WORKGROUP_BARRIER, seen = state->ended, in_doubt = 0;
    for (unsigned i = 0; i < state->groups->len; i++) {
        const struct wave_group *group = state_group(state, i);
        complete &= (group->barriers.signalled | group->barriers.awaited) & ~group->barriers.due;
        in_doubt |= seen & group->waves;
        seen |= group->waves;
    }
    bool any_passed = false;
    for (enum passage passage = PASS_DUE; !any_passed; passage++) {
        g_assert(passage <= PASS_STUCK);
        for (unsigned i = 0; i < state->groups->len; i++) {
            struct wave_group *group = state_group(state, i);
            group->barriers.due |= complete;
            if (!(group->barriers.awaited & passable(&group->barriers, passage)))
                continue;
            if (passage == PASS_STUCK)
                add_fault(faults, group, FAULT_NO_SIGNAL,
                          group->waves & ~in_doubt ? SEVERITY_ERROR : SEVERITY_WARNING, NO_STATEMENT);
            pass_barrier(group);
            any_passed = true;
        }
    }
}
