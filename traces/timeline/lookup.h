/* What a trace holds at a time or on a line. */
#pragma once

#include "traces/timeline/trace.h"

/* The first slice that ends after `time`; the number of slices if there is none. */
unsigned wave_slice_after(const struct trace_wave *wave, double time);
/* The slices from `first` up to `end` that summarise one stretch of time; or one that is no summary. */
struct slice_range {
    unsigned first, end;
    uint64_t from, until;
};

struct slice_range wave_stretch_of(const struct trace_wave *wave, unsigned slice);
/* The mean of a gauge between two times; of another row, the part of the time that it has work. */
double row_mean(const struct trace_row *row, double start, double end);
/* The first bar that ends after `time`; the number of bars if there is none. */
unsigned row_bar_after(const struct trace_row *row, double time);
/* The stage furthest from the wave, or NULL. */
const struct trace_stage *operation_served_by(const struct trace_operation *operation);
/* The wait that a stall was for, or NULL. */
const struct trace_wait *wave_wait_of(const struct trace_wave *wave, const struct trace_slice *stall);

/* In a listing, `offset` is what stands in place of the line's number; otherwise it is empty. */
struct line_text {
    struct span offset, code;
};

struct line_text trace_line_text(const struct trace *trace, uint32_t source, uint32_t number);
