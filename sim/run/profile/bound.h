/* What bounds a kernel: a unit or a level that is nearly always busy, or else what its waves mostly wait for.
 */
#pragma once

#include "sim/run/profile/profile.h"

struct bound {
    const char *by;     /* A resource's name, or "memory latency" and the like. */
    const char *cause;  /* A waste's key, "double-precision" and the like; or NULL. */
    uint32_t statement; /* That has most to do with it, or NO_STATEMENT. */
    char *text;         /* One sentence. The caller frees it. */
};

struct bound bound_of(const struct profile *profile);
