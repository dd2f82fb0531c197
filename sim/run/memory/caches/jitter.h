/* The variation that a seed brings to latencies. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct jitter {
    GRand *random; /* NULL for no variation. */
    bool is_wild;  /* As under stress: now and then a delay is many times the usual latency. */
};

/* Cycles to add to a step that usually takes `usual`. */
static inline uint32_t jitter_delay(const struct jitter *jitter, uint32_t usual)
{
    enum { MILD_FRACTION = 4, WILD_DOUBLINGS = 5 };
    if (!jitter->random)
        return 0;
    uint32_t most = jitter->is_wild ? (usual / 2) << g_rand_int_range(jitter->random, 0, WILD_DOUBLINGS)
                                    : usual / MILD_FRACTION;
    return jitter->is_wild && g_rand_boolean(jitter->random) ? 0 : g_rand_int(jitter->random) % (most + 1);
}
