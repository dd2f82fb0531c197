#include "sim/run/races/clock.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

unsigned clock_depth_for(uint32_t waves)
{
    return (g_bit_storage(waves - 1) + CLOCK_BITS - 1) / CLOCK_BITS;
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

void clock_assign(struct clock **clock, struct clock *other)
{
    struct clock *old = *clock;
    *clock = clock_ref(other);
    clock_unref(old);
}

/* A copy that nobody holds yet. */
static struct clock *node_like(const struct clock *model)
{
    struct clock *node = g_new(struct clock, 1);
    *node = *model;
    node->references = 0;
    for (unsigned i = 0; node->depth > 0 && i < CLOCK_FAN; i++)
        clock_ref(node->branches[i]);
    return node;
}

static struct mark marks_joined(const struct mark *a, const struct mark *b)
{
    struct mark joined = {.statement = MAX(a->statement, b->statement)};
    if (a->ticks[ISSUED] != b->ticks[ISSUED])
        joined.statement = a->ticks[ISSUED] > b->ticks[ISSUED] ? a->statement : b->statement;
    for (unsigned i = 0; i < MILESTONE_COUNT; i++)
        joined.ticks[i] = MAX(a->ticks[i], b->ticks[i]);
    return joined;
}

/* Neither is NULL. Returns one of the two where that will do. */
static struct clock *joined(struct clock *a, struct clock *b)
{
    struct clock result = {.depth = a->depth};
    bool is_a = true, is_b = true;
    if (a->depth == 0) {
        result.mark = marks_joined(&a->mark, &b->mark);
        is_a = memcmp(&result.mark, &a->mark, sizeof result.mark) == 0;
        is_b = memcmp(&result.mark, &b->mark, sizeof result.mark) == 0;
    }
    for (unsigned i = 0; a->depth > 0 && i < CLOCK_FAN; i++) {
        struct clock *left = a->branches[i], *right = b->branches[i];
        result.branches[i] = left == right || !right ? left : !left ? right : joined(left, right);
        is_a &= result.branches[i] == left;
        is_b &= result.branches[i] == right;
    }
    /* Of two equal branches everyone keeps the same one, so that later joins pass it over. */
    if (is_a && is_b)
        return (uintptr_t)a < (uintptr_t)b ? a : b;
    return is_a ? a : is_b ? b : node_like(&result);
}

void clock_join(struct clock **clock, struct clock *other)
{
    if (other && other != *clock)
        clock_assign(clock, *clock ? joined(*clock, other) : other);
}

void clock_add(struct clock **clock, unsigned depth, uint32_t wave, const struct mark *mark)
{
    for (;; depth--) {
        if (!*clock || (*clock)->references > 1)
            clock_assign(clock, node_like(*clock ? *clock : &(struct clock){.depth = depth}));
        if (depth == 0)
            break;
        clock = &(*clock)->branches[(wave >> (CLOCK_BITS * (depth - 1))) % CLOCK_FAN];
    }
    (*clock)->mark = marks_joined(&(*clock)->mark, mark);
}
