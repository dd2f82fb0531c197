/* The last step in making a trace, whether by recording or by reading: what follows from the rest. */
#pragma once

#include "traces/timeline/trace.h"

/* Puts everything in order, splits the sources into lines, and gives operations their lanes and waits their
 * ends and releases. */
void trace_settle(struct trace *trace);

/* Gives a wave that has no samples those that follow from its operations, between `start` and `end`. */
void trace_wave_sample(struct trace_wave *wave, uint64_t start, uint64_t end);
