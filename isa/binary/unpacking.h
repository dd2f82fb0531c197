/* A walk through a container. */
#pragma once

#include "isa/reading.h"

struct unpacking;

/* Takes an entry of a bundle. `target_id` is NULL if its wrapper names none. */
typedef void (*entry_taker)(struct unpacking *unpacking, const char *target_id, struct span bytes);

struct unpacking {
    struct reading reading; /* Its `member` follows the walk. */
    /* Takes a code object, which is gone once it returns. Returns false to stop. */
    bool (*take)(const struct reading *reading, struct span code_object, void *context);
    void *context;
    bool only_headers; /* `take` needs no more than the first bytes. */

    entry_taker take_entry;
    bool stopped;
    unsigned depth;
    const char *target_id; /* What the nearest wrapper says its entry is for, or NULL. */
};
