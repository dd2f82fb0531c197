/* The observer that finds every conflict between the accesses of an execution. It guesses at no intent. */
#pragma once

#include "sim/run/launch/launch.h"
#include "sim/run/machine/gpu.h"
#include "sim/run/races/conflicts.h"
#include "sim/run/races/order.h"

struct detection {
    const struct prepared_launch *launch;
    struct conflicts *conflicts;
    /* A shortcut. Only barriers are taken to order anything, which is enough to show that most kernels have
     * no conflict. The detector gives up at the first that is not of two stores that agree. */
    bool is_hopeful;
    bool has_given_up;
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
