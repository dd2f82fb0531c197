#include "sim/run/races/order/clock.h"

#include "base/rounding.h"

#include <glib.h>
#include <string.h>

struct clock_maker clock_maker_for(uint32_t waves)
{
    return (struct clock_maker){divide_up(g_bit_storage(waves - 1), CLOCK_BITS)};
}

struct clock *clock_ref(struct clock *clock)
{
    if (clock)
        clock->references++;
    return clock;
}

void clock_unref(struct clock *clock)
{
    if (!clock || --clock->references > 0)
        return;
    for (unsigned i = 0; clock->depth > 0 && i < CLOCK_FAN; i++)
        if (clock->branches[i])
            clock_unref(clock->branches[i]);
    g_free(clock);
}

static void assign(struct clock **clock, struct clock *other)
{
    struct clock *old = *clock;
    *clock = clock_ref(other);
    clock_unref(old);
}

/* A copy that nobody holds yet. */
static struct clock *node_like(struct clock_maker *maker, const struct clock *model)
{
    struct clock *node = g_memdup2(model, sizeof *model);
    node->references = 0;
    node->serial = ++maker->serials;
    for (unsigned i = 0; node->depth > 0 && i < CLOCK_FAN; i++)
        clock_ref(node->branches[i]);
    return node;
}

static struct mark marks_joined(const struct mark *a, const struct mark *b)
{
    const struct mark *newer = a->ticks[ISSUED] >= b->ticks[ISSUED] ? a : b, *older = newer == a ? b : a;
    uint32_t age = newer->ticks[ISSUED] - older->ticks[ISSUED];
    struct mark joined = {.statement = age ? newer->statement : MAX(a->statement, b->statement),
                          .observed = newer->observed | (age < 32 ? older->observed << age : 0)};
    for (unsigned i = 0; i < MILESTONE_COUNT; i++)
        joined.ticks[i] = MAX(a->ticks[i], b->ticks[i]);
    return joined;
}

static bool is_said_to_include(const struct clock *a, const struct clock *b)
{
    return a == b || a->includes[0] == b->serial || a->includes[1] == b->serial;
}

/* Clocks that keep meeting, such as those of a lock's two words, differ nearly everywhere. The hints spare
 * going through the same old branches each time. */
static struct clock *noting(struct clock *node, const struct clock *included)
{
    node->includes[1] = node->includes[0];
    node->includes[0] = included->serial;
    return node;
}

/* Neither is NULL. Returns one of the two where that will do. */
static struct clock *joined(struct clock_maker *maker, struct clock *a, struct clock *b)
{
    if (is_said_to_include(a, b) || is_said_to_include(b, a))
        return is_said_to_include(a, b) ? a : b;
    struct clock result = *a;
    bool is_a = true, is_b = true;
    if (a->depth == 0) {
        result.mark = marks_joined(&a->mark, &b->mark);
        is_a = memcmp(&result.mark, &a->mark, sizeof result.mark) == 0;
        is_b = memcmp(&result.mark, &b->mark, sizeof result.mark) == 0;
    }
    for (unsigned i = 0; a->depth > 0 && i < CLOCK_FAN; i++) {
        struct clock *left = a->branches[i], *right = b->branches[i];
        result.branches[i] = left == right || !right ? left : !left ? right : joined(maker, left, right);
        is_a &= result.branches[i] == left;
        is_b &= result.branches[i] == right;
    }
    /* Of two equal branches everyone keeps the older, so that later joins pass it over. */
    if (is_b && (!is_a || b->serial < a->serial))
        return noting(b, a);
    return noting(is_a ? a : node_like(maker, &result), b);
}

void clock_join(struct clock_maker *maker, struct clock **clock, struct clock *other)
{
    if (other)
        assign(clock, *clock ? joined(maker, *clock, other) : other);
}

void clock_add(struct clock_maker *maker, struct clock **clock, uint32_t wave, const struct mark *mark)
{
    const struct mark *known = clock_mark(*clock, wave);
    struct mark sum = known ? marks_joined(known, mark) : *mark;
    if (known && memcmp(known, &sum, sizeof sum) == 0)
        return;
    for (unsigned depth = maker->depth;; depth--) {
        if (!*clock || (*clock)->references > 1)
            assign(clock, node_like(maker, *clock ? *clock : &(struct clock){.depth = depth}));
        else
            (*clock)->serial = ++maker->serials;
        if (depth == 0)
            break;
        clock = &(*clock)->branches[(wave >> (CLOCK_BITS * (depth - 1))) % CLOCK_FAN];
    }
    (*clock)->mark = sum;
}
