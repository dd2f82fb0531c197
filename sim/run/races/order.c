#include "sim/run/races/order.h"

#include "isa/program.h"
#include "sim/memory_system.h"

enum { MAX_DORMANT = 256 };

struct release *release_ref(struct release *release)
{
    if (release)
        release->references++;
    return release;
}

void release_drop(struct release *release, uint32_t count)
{
    if (!release)
        return;
    release->references -= count;
    if (release->references > 0)
        return;
    clock_unref(release->known);
    clock_unref(release->basis);
    for (unsigned i = 0; i < SHARED_CACHE_COUNT; i++)
        clock_unref(release->fresh[i]);
    g_free(release);
}

static struct release *release_like(const struct release *model)
{
    struct release *release = g_new(struct release, 1);
    *release = *model;
    release->references = 1;
    clock_ref(release->known);
    clock_ref(release->basis);
    for (unsigned i = 0; i < SHARED_CACHE_COUNT; i++)
        clock_ref(release->fresh[i]);
    return release;
}

static void fold(struct release *release)
{
    if (release->is_folded)
        return;
    release->basis = clock_ref(release->known);
    clock_add(&release->known, release->depth, release->wave, &release->mark);
    release->is_folded = true;
}

/* `basis` is a clock that `*known` includes. */
static void learn(struct clock **known, const struct clock *basis, struct release *release)
{
    if (!release->is_joined && basis == (release->is_folded ? release->basis : release->known)) {
        clock_add(known, release->depth, release->wave, &release->mark);
        return;
    }
    /* Folding pays when several take the same release: they then share its branch. */
    if (release->references > 1)
        fold(release);
    if (release->is_folded && *known == release->basis)
        clock_assign(known, release->known);
    else
        clock_join(known, release->known);
    if (!release->is_folded)
        clock_add(known, release->depth, release->wave, &release->mark);
}

void release_join(struct release **release, struct release *other)
{
    if (!*release) {
        *release = release_ref(other);
        return;
    }
    fold(*release);
    if ((*release)->references > 1) {
        (*release)->references--;
        *release = release_like(*release);
    }
    struct release *sum = *release;
    sum->is_joined = true;
    learn(&sum->known, sum->basis, other);
    for (unsigned i = 0; i < SHARED_CACHE_COUNT; i++)
        (sum->workgroup == other->workgroup ? clock_join : clock_assign)(&sum->fresh[i], other->fresh[i]);
    sum->workgroup = other->workgroup;
}

static void clear_expectation(void *expectation)
{
    release_unref(((struct expectation *)expectation)->release);
}

static void keep_expectation(GArray **list, struct expectation expectation)
{
    if (!*list) {
        *list = g_array_new(FALSE, FALSE, sizeof expectation);
        g_array_set_clear_func(*list, clear_expectation);
    }
    release_ref(expectation.release);
    g_array_append_val(*list, expectation);
}

void order_init(struct wave_order *order, uint32_t wave, uint32_t workgroup, unsigned depth)
{
    *order = (struct wave_order){
        .wave = wave,
        .workgroup = workgroup,
        .depth = depth,
        .last_acquire = NO_STATEMENT,
        .last_invalidate = NO_STATEMENT,
        .last_expected = NO_STATEMENT,
    };
}

void order_clear(struct wave_order *order)
{
    clock_unref(order->known);
    for (unsigned i = 0; i < SHARED_CACHE_COUNT; i++)
        clock_unref(order->fresh[i]);
    clock_unref(order->fresh_gl0);
    clock_unref(order->fresh_gl0_and_gl1);
    clock_unref(order->fresh_gl1_entered);
    clock_unref(order->fresh_scalar_to_be);
    g_clear_pointer(&order->dormant, g_array_unref);
    g_clear_pointer(&order->expected, g_array_unref);
}

void order_acquire(struct wave_order *order, struct release *release, uint32_t statement)
{
    learn(&order->known, NULL, release);
    order->last_acquire = statement;
    order->acquires++;
    if (release->workgroup != order->workgroup)
        return;
    for (unsigned i = 0; i < SHARED_CACHE_COUNT; i++)
        clock_join(&order->fresh[i], release->fresh[i]);
    clock_join(&order->fresh_gl1_entered, release->fresh[SHARED_GL1]);
}

bool order_wake(struct wave_order *order)
{
    if (!order->dormant || order->dormant->len == 0)
        return false;
    for (unsigned i = 0; i < order->dormant->len; i++) {
        const struct expectation *expectation = &g_array_index(order->dormant, struct expectation, i);
        order_acquire(order, expectation->release, expectation->statement);
    }
    g_array_set_size(order->dormant, 0);
    return true;
}

void order_expect(struct wave_order *order, struct expectation expectation)
{
    keep_expectation(&order->expected, expectation);
    order->last_expected = expectation.statement;
}

static void acquire_expected(struct wave_order *order)
{
    struct expectation *all = (struct expectation *)order->expected->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < order->expected->len; i++) {
        struct expectation expectation = all[i];
        if (expectation.tick > order->own.ticks[expectation.milestone]) {
            all[i] = all[kept];
            all[kept++] = expectation;
        } else if (expectation.is_dormant) {
            keep_expectation(&order->dormant, expectation);
        } else {
            order_acquire(order, expectation.release, expectation.statement);
        }
    }
    g_array_set_size(order->expected, kept);
    if (order->dormant && order->dormant->len > MAX_DORMANT)
        g_array_remove_range(order->dormant, 0, order->dormant->len - MAX_DORMANT / 2);
}

static void reach(struct wave_order *order, enum milestone milestone, uint32_t tick)
{
    order->own.ticks[milestone] = MAX(order->own.ticks[milestone], tick);
}

void order_waited(struct wave_order *order, enum counter counter, uint32_t tick)
{
    if (counter == COUNTER_LOAD || counter == COUNTER_STORE || counter == COUNTER_VM_VSRC) {
        reach(order, ENTERED, tick);
        if (tick >= order->invalidate_tick)
            clock_assign(&order->fresh_gl1_entered, order->fresh[SHARED_GL1]);
    }
    if (counter == COUNTER_LOAD) {
        reach(order, DONE_LOADS, tick);
    } else if (counter == COUNTER_STORE) {
        reach(order, DONE_STORES, tick);
    } else if (counter == COUNTER_DS) {
        reach(order, DONE_LDS, tick);
    } else if (counter == COUNTER_KM) {
        reach(order, DONE_SCALAR, tick);
        clock_join(&order->fresh[SHARED_SCALAR], order->fresh_scalar_to_be);
        clock_assign(&order->fresh_scalar_to_be, NULL);
    }
    if (order->expected && order->expected->len > 0)
        acquire_expected(order);
}

void order_invalidate(struct wave_order *order, unsigned levels, uint32_t statement)
{
    if (levels & CACHE_BIT(CACHE_GL1)) {
        order_wake(order);
        clock_assign(&order->fresh[SHARED_GL1], order->known);
        order->invalidate_tick = order->own.ticks[ISSUED];
    }
    if (levels & CACHE_BIT(CACHE_GL0)) {
        clock_assign(&order->fresh_gl0, order->known);
        clock_assign(&order->fresh_gl0_and_gl1, order->fresh[SHARED_GL1]);
    }
    if (levels & CACHE_BIT(CACHE_SCALAR)) {
        clock_assign(&order->fresh_scalar_to_be, order->known);
        clock_add(&order->fresh_scalar_to_be, order->depth, order->wave, &order->own);
    }
    order->last_invalidate = statement;
}

struct release *order_release(const struct wave_order *order, enum channel channel, uint32_t statement)
{
    struct release release = {
        .wave = order->wave,
        .workgroup = order->workgroup,
        .depth = order->depth,
        .mark = order->own,
        .known = order->known,
        /* A write is performed after the wave's earlier invalidates. A barrier signal may pass them. */
        .fresh = {[SHARED_GL1] =
                      channel == THROUGH_BARRIER ? order->fresh_gl1_entered : order->fresh[SHARED_GL1],
                  [SHARED_SCALAR] = order->fresh[SHARED_SCALAR]},
    };
    uint32_t *ticks = release.mark.ticks;
    release.mark.statement = statement;
    if (channel == THROUGH_LDS)
        ticks[DONE_LDS] = ticks[ISSUED];
    if (channel == THROUGH_GLOBAL)
        ticks[ENTERED] = ticks[OBSERVED] = ticks[ISSUED];
    for (unsigned i = 0; channel == THROUGH_END && i < MILESTONE_COUNT; i++)
        ticks[i] = ticks[ISSUED];
    return release_like(&release);
}
