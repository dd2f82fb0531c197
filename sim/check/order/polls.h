/* Loops that wait for a value in memory to change. Nothing marks them, so they are told by their shape. */
#pragma once

#include "sim/check/inspection.h"

/* A load or atomic that is the same on each trip, and whose result decides whether the loop goes on. */
struct polling_load {
    uint32_t statement;
    uint32_t first, end; /* The loop's statements. */
    bool is_cached;      /* Otherwise it has TAG_POLL. */
};

/* Appends each struct polling_load. */
void polls_find(struct inspection *inspection, GArray *polls);
