/* A wave's time where there is no room for every instruction: how much went to each activity, in stretches
 * that grow with the run so that there are never many. */
#pragma once

#include "traces/timeline/code.h"

/* A zeroed one is empty. */
struct coarse_track {
    GArray *stretches;
    uint64_t length; /* That a stretch has reached before the next begins. */
    uint64_t random;
};

/* Slices come in order of time. Their statements are the program's. */
void coarse_add(struct coarse_track *track, struct trace_slice slice);
/* Adds the summaries to a wave's slices, and empties the track. */
void coarse_finish(struct coarse_track *track, struct traced_code *code, GArray *slices);
