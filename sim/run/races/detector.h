/* The observer that finds every conflict between the accesses of an execution. It guesses at no intent. */
#pragma once

#include "sim/run/launch/launch.h"
#include "sim/run/machine/gpu.h"
#include "sim/run/races/conflicts.h"
#include "sim/run/races/order/order.h"

/* Shortcuts, each bolder than the next. With any hope, only barriers are taken to order anything, which is
 * enough to show that most kernels have no conflict but of two stores that agree. */
enum hope { HOPE_FOR_INPUTS /* See inputs.h. */, HOPE_FOR_BARRIERS, NO_HOPE };

struct detection {
    const struct prepared_launch *launch;
    struct conflicts *conflicts;
    enum hope hope;
    /* What it would have taken, if that was in vain. The detector has then given up; otherwise this is
     * `hope`. */
    enum hope fitting_hope;
    bool stops_in_vain;   /* Giving up also stops the machine. */
    GHashTable *unwanted; /* From access_key to struct unwanted_words: what is to be left out of loads. May be
                                 NULL. */
    /* Hears of a read that is about to be performed with no order after a write, and of what that wrote. */
    void (*on_unordered_read)(void *context, const struct access_event *read, uint32_t written);
    void *context;
};

/* The detection is borrowed. */
void observe_conflicts(struct gpu *gpu, struct detection *detection);

static inline void *access_key(uint32_t wave, uint32_t tick)
{
    return GSIZE_TO_POINTER((uint64_t)wave << 32 | tick);
}
