/* Vector clocks: how far each wave is known to have got. A launch may have millions of waves, so a clock is a
 * tree that shares its branches with the clocks it came from, and a join visits only where they differ. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A wave numbers its memory operations from 1: these are its ticks. */
enum milestone {
    /* Every operation of the kind up to the tick has been waited for. */
    DONE_LOADS,
    DONE_STORES,
    DONE_LDS,
    DONE_SCALAR,
    DONE_ASYNC_LOADS, /* These three are of copies, whose halves in both memories count. */
    DONE_ASYNC_STORES,
    DONE_TENSORS,
    ENTERED, /* Vector operations have reached GL0, where the CU's later ones queue behind them. */
    ISSUED,
    /* Not ticks, but how many invalidates of a cache that its workgroup shares have taken effect. */
    GL1_INVALIDATES,
    SCALAR_INVALIDATES,
    MILESTONE_COUNT,
};

static inline bool milestone_is_of_copies(enum milestone milestone)
{
    return milestone >= DONE_ASYNC_LOADS && milestone <= DONE_TENSORS;
}

/* What one wave had done at a moment when it let others know. */
struct mark {
    uint32_t ticks[MILESTONE_COUNT];
    uint32_t statement; /* The barrier signal or the write that did so. */
    uint32_t observed;  /* Bit N: the write N ticks before ISSUED was read, so it has been performed. */
};

static inline bool mark_observes(const struct mark *mark, uint32_t tick)
{
    uint32_t age = mark->ticks[ISSUED] - tick;
    return age < 32 && (mark->observed >> age & 1);
}

enum { CLOCK_BITS = 3, CLOCK_FAN = 1 << CLOCK_BITS, CLOCK_HINTS = 2 };

/* NULL is the clock that knows of no wave. */
struct clock {
    uint32_t references;
    uint32_t depth; /* Levels below this one. Leaves hold marks. */
    uint64_t serial;
    uint64_t includes[CLOCK_HINTS]; /* The serials of the latest nodes that were joined into it. */
    union {
        struct clock *branches[CLOCK_FAN];
        struct mark mark;
    };
};

/* Clocks that meet must have one maker. */
struct clock_maker {
    unsigned depth;
    uint64_t serials;
};

struct clock_maker clock_maker_for(uint32_t waves);

struct clock *clock_ref(struct clock *clock);
void clock_unref(struct clock *clock);
/* These replace `*clock`, and leave its other holders as they were. */
void clock_join(struct clock_maker *maker, struct clock **clock, struct clock *other);
void clock_add(struct clock_maker *maker, struct clock **clock, uint32_t wave, const struct mark *mark);

/* NULL if nothing is known of the wave. */
static inline const struct mark *clock_mark(const struct clock *clock, uint32_t wave)
{
    for (unsigned depth = clock ? clock->depth : 0; clock && depth > 0; depth--)
        clock = clock->branches[(wave >> (CLOCK_BITS * (depth - 1))) % CLOCK_FAN];
    return clock ? &clock->mark : NULL;
}
