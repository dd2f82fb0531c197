/* Vector clocks: how far each wave is known to have got. A launch may have millions of waves, so a clock is a
 * tree that shares its branches with the clocks it came from, and a join visits only where they differ. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* A wave numbers its memory operations from 1: these are its ticks. */
enum milestone {
    /* Every operation of the kind up to the tick has been waited for. */
    DONE_LOADS,
    DONE_STORES,
    DONE_LDS,
    DONE_SCALAR,
    ENTERED,  /* Vector operations have reached GL0, where the CU's later ones queue behind them. */
    OBSERVED, /* This one write was read, so it has been performed. */
    ISSUED,
    MILESTONE_COUNT,
};

/* What one wave had done at a moment when it let others know. */
struct mark {
    uint32_t ticks[MILESTONE_COUNT];
    uint32_t statement; /* The barrier signal or the write that did so. */
};

enum { CLOCK_BITS = 3, CLOCK_FAN = 1 << CLOCK_BITS };

/* NULL is the clock that knows of no wave. Clocks that meet must have one depth, at which leaves hold marks.
 */
struct clock {
    uint32_t references;
    uint32_t depth; /* Levels below this one. */
    union {
        struct clock *branches[CLOCK_FAN];
        struct mark mark;
    };
};

unsigned clock_depth_for(uint32_t waves);

struct clock *clock_ref(struct clock *clock);
void clock_unref(struct clock *clock);
/* These replace `*clock`, and leave its other holders as they were. */
void clock_assign(struct clock **clock, struct clock *other);
void clock_join(struct clock **clock, struct clock *other);
void clock_add(struct clock **clock, unsigned depth, uint32_t wave, const struct mark *mark);

/* NULL if nothing is known of the wave. */
static inline const struct mark *clock_mark(const struct clock *clock, uint32_t wave)
{
    for (unsigned depth = clock ? clock->depth : 0; clock && depth > 0; depth--)
        clock = clock->branches[(wave >> (CLOCK_BITS * (depth - 1))) % CLOCK_FAN];
    return clock ? &clock->mark : NULL;
}
