/* Which lines the MALL has. Unlike the other caches it outlasts a launch, and it keeps a part of a buffer
 * that is too large for it: a published pointer chase through twice its size hit about half of the time. */
#pragma once

#include "sim/run/memory/caches/cache.h"

struct mall {
    struct cache lines;
    const struct cache
        *earlier;      /* What earlier launches left, or NULL. It does not change during a launch. */
    uint64_t *evicted; /* A bit for the hash of each line that has been; NULL until one has. */
    unsigned returns;  /* Of such lines. */
};

void mall_clear(struct mall *mall);
/* Call it before each look for a line. Returns whether the line is to be retained, if that is wanted. */
bool mall_prepare(struct mall *mall, uint64_t number, bool is_wanted);
/* Adds the launch's lines to what earlier ones left. */
void mall_leave(const struct mall *mall, struct cache *left);
