#include "sim/run/races/order/order.h"

#include "base/bits.h"
#include "sim/memory_system.h"

/* A wave that spins on an atomic would keep a graph that grows for ever. */
enum { LONE_ACQUIRES_KEPT = 1024 };

struct workgroup_order *workgroup_order_new(struct knowledge_keeper *keeper, uint32_t first_wave,
                                            unsigned wave_count)
{
    struct workgroup_order *group = g_malloc(sizeof *group + wave_count * sizeof group->waves[0]);
    *group = (struct workgroup_order){keeper, first_wave, wave_count};
    for (unsigned i = 0; i < wave_count; i++)
        group->waves[i] = (struct wave_order){first_wave + i, .group = group, .last_acquire = NO_STATEMENT,
                                              .last_invalidate = NO_STATEMENT, .last_expected = NO_STATEMENT};
    return group;
}

static void unref_item(void *node)
{
    knowledge_unref(node);
}

void workgroup_order_free(struct workgroup_order *group)
{
    for (struct wave_order *order = group->waves; order < group->waves + group->wave_count; order++) {
        knowledge_unref(order->known);
        knowledge_unref(order->phase);
        knowledge_unref(order->known_at_gl0);
        knowledge_unref(order->named_phase[0]);
        knowledge_unref(order->named_phase[1]);
        g_clear_pointer(&order->async_copies, g_array_unref);
        for (unsigned i = 0; order->expected && i < order->expected->len; i++)
            knowledge_unref(g_array_index(order->expected, struct expectation, i).release);
        g_clear_pointer(&order->expected, g_array_unref);
        for (unsigned cache = 0; cache < SHARED_CACHE_COUNT; cache++)
            g_clear_pointer(&order->invalidates[cache], g_ptr_array_unref);
    }
    knowledge_unref(group->gathered[0].phase);
    knowledge_unref(group->gathered[1].phase);
    knowledge_unref(group->published);
    g_clear_pointer(&group->named, g_ptr_array_unref);
    g_free(group);
}

static uint32_t invalidates_made(const struct wave_order *order, enum shared_cache cache)
{
    return order->invalidates[cache] ? order->invalidates[cache]->len : 0;
}

/* False if it adds nothing to the one before. */
static bool add_invalidate(struct wave_order *order, enum shared_cache cache, struct knowledge *known)
{
    uint32_t count = invalidates_made(order, cache);
    if (known == (count ? order->invalidates[cache]->pdata[count - 1] : NULL))
        return false;
    if (!order->invalidates[cache])
        order->invalidates[cache] = g_ptr_array_new_with_free_func(unref_item);
    g_ptr_array_add(order->invalidates[cache], knowledge_ref(known));
    return true;
}

static struct knowledge *known_with_own_mark(const struct wave_order *order, uint32_t statement)
{
    struct knowledge *node = knowledge_new(order->known, order->wave, 1);
    node->marks[0] = order->own;
    node->marks[0].statement = statement;
    return node;
}

void order_invalidate(struct wave_order *order, unsigned levels, uint32_t statement)
{
    if ((levels & CACHE_BIT(CACHE_GL1)) && add_invalidate(order, SHARED_GL1, order->known))
        order->gl1_invalidate_tick = order->own.ticks[ISSUED];
    if (levels & CACHE_BIT(CACHE_GL0)) {
        knowledge_assign(&order->known_at_gl0, order->known);
        order->gl1_invalidates_at_gl0 = invalidates_made(order, SHARED_GL1);
    }
    /* The scalar cache hides even the wave's own writes. */
    if (levels & CACHE_BIT(CACHE_SCALAR)) {
        struct knowledge *known = known_with_own_mark(order, statement);
        add_invalidate(order, SHARED_SCALAR, known);
        knowledge_unref(known);
    }
    order->last_invalidate = statement;
}

void order_expect(struct wave_order *order, struct expectation expectation)
{
    if (!order->expected)
        order->expected = g_array_new(FALSE, FALSE, sizeof expectation);
    knowledge_ref(expectation.release);
    g_array_append_val(order->expected, expectation);
    order->last_expected = expectation.statement;
}

/* ROCm's grid barrier invalidates before it waits. That is enough there, since no wave of the grid loads
 * anything until all have arrived. */
static void leave_grid_barrier(struct wave_order *order)
{
    order_invalidate(order, CACHE_BIT(CACHE_GL0) | CACHE_BIT(CACHE_GL1), order->last_invalidate);
}

static void acquire_expected(struct wave_order *order)
{
    struct expectation *all = (struct expectation *)order->expected->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < order->expected->len; i++) {
        struct expectation expectation = all[i];
        if (expectation.tick > order->own.ticks[expectation.milestone]) {
            all[kept++] = expectation;
            continue;
        }
        knowledge_add(order->group->keeper, &order->known, expectation.release);
        knowledge_unref(expectation.release);
        order->last_acquire = expectation.statement;
        order->told_in_phase = UINT32_MAX;
        if (expectation.is_grid_barrier) {
            order->group->grid_barrier_phase = order->group->phases + 1;
            leave_grid_barrier(order);
        }
    }
    if (order->expected->len == kept + 1 && ++order->lone_acquires % LONE_ACQUIRES_KEPT == 0)
        knowledge_clock(order->group->keeper, order->known);
    g_array_set_size(order->expected, kept);
}

static void reach(struct wave_order *order, enum milestone milestone, uint32_t tick)
{
    order->own.ticks[milestone] = MAX(order->own.ticks[milestone], tick);
}

void order_issue_async(struct wave_order *order, struct async_copy copy)
{
    if (!order->async_copies)
        order->async_copies = g_array_new(FALSE, FALSE, sizeof copy);
    g_array_append_val(order->async_copies, copy);
}

/* Loads and stores share ASYNCcnt and overtake each other. A wait that would cover `tick` if they did not
 * leaves so many in flight, and those may all be of either kind. */
static void complete_async(struct wave_order *order, uint32_t tick)
{
    struct async_copy *copies = (struct async_copy *)order->async_copies->data;
    unsigned count = order->async_copies->len, left = 0, younger[2] = {0}, kept = 0;
    while (left < count && copies[count - 1 - left].tick > tick)
        left++;
    for (const struct async_copy *copy = copies + count; copy-- > copies;)
        if (younger[copy->milestone == DONE_ASYNC_STORES]++ >= left)
            reach(order, copy->milestone, copy->tick);
    for (unsigned i = 0; i < count; i++)
        if (copies[i].tick > order->own.ticks[copies[i].milestone])
            copies[kept++] = copies[i];
    g_array_set_size(order->async_copies, kept);
}

void order_waited(struct wave_order *order, enum counter counter, uint32_t tick)
{
    if (counter == COUNTER_DS) {
        reach(order, DONE_LDS, tick);
    } else if (counter == COUNTER_ASYNC) {
        complete_async(order, tick);
    } else if (counter == COUNTER_TENSOR) {
        reach(order, DONE_TENSORS, tick);
    } else if (counter == COUNTER_KM) {
        reach(order, DONE_SCALAR, tick);
        reach(order, SCALAR_INVALIDATES, invalidates_made(order, SHARED_SCALAR));
    } else if (counter == COUNTER_LOAD || counter == COUNTER_STORE || counter == COUNTER_VM_VSRC) {
        reach(order, ENTERED, tick);
        if (counter != COUNTER_VM_VSRC)
            reach(order, counter == COUNTER_LOAD ? DONE_LOADS : DONE_STORES, tick);
        if (tick >= order->gl1_invalidate_tick)
            reach(order, GL1_INVALIDATES, invalidates_made(order, SHARED_GL1));
    }
    if (order->expected && order->expected->len > 0)
        acquire_expected(order);
}

/* A write is performed after the wave's earlier invalidates, and an LDS write after its earlier LDS accesses.
 */
struct knowledge *order_release(const struct wave_order *order, enum milestone milestone, uint32_t statement)
{
    bool is_in_lds = milestone == DONE_LDS || milestone_is_of_copies(milestone);
    struct knowledge *release = known_with_own_mark(order, statement);
    struct mark *mark = &release->marks[0];
    mark->ticks[GL1_INVALIDATES] = invalidates_made(order, SHARED_GL1);
    mark->ticks[is_in_lds ? milestone : ENTERED] = mark->ticks[ISSUED];
    mark->observed = !is_in_lds;
    return release;
}

void order_signal(struct wave_order *order, bool is_ahead, bool has_ended, uint32_t statement)
{
    struct workgroup_order *group = order->group;
    struct gathering *gathering = &group->gathered[is_ahead];
    if (!gathering->phase)
        gathering->phase = knowledge_new(NULL, group->first_wave, group->wave_count);
    gathering->waves |= 1U << (order->wave - group->first_wave);
    struct mark *mark = &gathering->phase->marks[order->wave - group->first_wave];
    *mark = order->own;
    mark->statement = statement;
    if (has_ended) {
        for (unsigned i = 0; i < ISSUED; i++)
            mark->ticks[i] = mark->ticks[ISSUED];
        mark->ticks[GL1_INVALIDATES] = invalidates_made(order, SHARED_GL1);
        mark->ticks[SCALAR_INVALIDATES] = invalidates_made(order, SHARED_SCALAR);
    }
    if (order->known != order->phase)
        knowledge_add(group->keeper, &gathering->phase->newer, order->known);
    order->told_in_phase = group->phases + 1 + is_ahead;
    order->is_in_window = order->has_signalled = true;
}

/* A phase has a mark of every wave, so it needs the one before only for what that had learnt through memory.
 */
void order_open_barrier(struct workgroup_order *group)
{
    struct gathering gathering = group->gathered[0];
    struct knowledge *phase = gathering.phase, *before = group->published;
    group->gathered[0] = group->gathered[1];
    group->gathered[1] = (struct gathering){0};
    group->phases++;
    if (!phase)
        return;
    for (unsigned i = 0; i < group->wave_count; i++)
        if (!(gathering.waves >> i & 1))
            phase->marks[i] = before ? before->marks[i] : (struct mark){0};
    if (before)
        phase->older = knowledge_ref(before->newer || before->clock ? before : before->older);
    knowledge_unref(before);
    group->published = phase;
}

void order_pass_barrier(struct wave_order *order, uint32_t statement)
{
    struct workgroup_order *group = order->group;
    if (order->known == order->phase || order->told_in_phase <= group->phases)
        knowledge_assign(&order->known, group->published);
    else
        knowledge_add(group->keeper, &order->known, group->published);
    knowledge_assign(&order->phase, group->published);
    order->last_acquire = statement;
    order->is_in_window = false;
    if (group->grid_barrier_phase == group->phases)
        leave_grid_barrier(order);
}

void order_signal_named(const struct wave_order *order, struct workgroup_order *group, unsigned number,
                        uint32_t statement)
{
    if (!group->named)
        group->named = g_ptr_array_new_with_free_func(unref_item);
    g_ptr_array_set_size(group->named, (int)MAX(group->named->len, number + 1));
    struct knowledge *signal = known_with_own_mark(order, statement);
    knowledge_add(group->keeper, (struct knowledge **)&group->named->pdata[number], signal);
    knowledge_unref(signal);
}

void order_open_named(struct workgroup_order *group, unsigned number, uint32_t members, bool is_of_cluster)
{
    struct knowledge *phase = g_steal_pointer(&group->named->pdata[number]);
    knowledge_clock(group->keeper, phase);
    FOR_EACH_BIT(index, members)
        knowledge_assign(&group->waves[index].named_phase[is_of_cluster], phase);
    knowledge_unref(phase);
}

void order_pass_named(struct wave_order *order, bool is_of_cluster, uint32_t statement)
{
    knowledge_add(order->group->keeper, &order->known, order->named_phase[is_of_cluster]);
    order->told_in_phase = UINT32_MAX;
    order->last_acquire = statement;
}

bool order_gl0_is_fresh(const struct wave_order *order, const struct completion_query *write)
{
    return knowledge_shows(order->group->keeper, order->known_at_gl0, write);
}

/* How many of another wave's invalidates are known to have taken effect. */
static uint32_t invalidates_known(struct knowledge *known, const struct wave_order *other,
                                  enum shared_cache cache)
{
    struct knowledge_keeper *keeper = other->group->keeper;
    struct completion_query all = {other->wave, invalidates_made(other, cache), GL1_INVALIDATES + cache};
    if (all.tick == 0 || knowledge_shows(keeper, known, &all))
        return all.tick;
    const struct mark *mark = clock_mark(knowledge_clock(keeper, known), other->wave);
    return mark ? mark->ticks[all.milestone] : 0;
}

/* By the wave's first `own_count` invalidates, or by those of its workgroup that `known` tells of. */
static bool was_invalidated(const struct wave_order *order, enum shared_cache cache, uint32_t own_count,
                            struct knowledge *known, const struct completion_query *write)
{
    const struct workgroup_order *group = order->group;
    if (own_count && knowledge_shows(group->keeper, order->invalidates[cache]->pdata[own_count - 1], write))
        return true;
    for (const struct wave_order *other = group->waves; other < group->waves + group->wave_count; other++) {
        uint32_t count = other == order ? 0 : invalidates_known(known, other, cache);
        if (count && knowledge_shows(group->keeper, other->invalidates[cache]->pdata[count - 1], write))
            return true;
    }
    return false;
}

bool order_shared_is_fresh(const struct wave_order *order, enum shared_cache cache,
                           const struct completion_query *write)
{
    uint32_t own_count =
        cache == SHARED_GL1 ? invalidates_made(order, cache) : order->own.ticks[SCALAR_INVALIDATES];
    return was_invalidated(order, cache, own_count, order->known, write);
}

bool order_both_are_fresh(const struct wave_order *order, const struct completion_query *write)
{
    return was_invalidated(order, SHARED_GL1, order->gl1_invalidates_at_gl0, order->known_at_gl0, write);
}
