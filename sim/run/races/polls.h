/* Tells a load that polls a flag from one that races. In LDS and at CU scope the two are the same
 * instruction, and a poll that finds its flag set never loops. So a copy of the wave is run ahead with other
 * values in place of the one it read, to see whether it would have come back. */
#pragma once

#include "sim/run/machine/gpu.h"

/* A zeroed one has examined nothing. */
struct polls {
    GHashTable *trials; /* By statement. */
    uint64_t work;
};

void polls_clear(struct polls *polls);

/* The wave is about to perform its statement, which reads what another wave set to `written` with nothing to
 * order the two. Returns whether it proves to be a poll. */
bool polls_examine(struct polls *polls, struct gpu *gpu, const struct access_event *read, uint32_t written);
