/* Time as a position along the picture. A cycle is one unit wide, except in a fold: a long stretch in which
 * nothing is issued, whose width grows only with the logarithm of its length. */
#pragma once

#include "traces/timeline/trace.h"

struct fold {
    double start, end;
    double left, right; /* Positions. */
};

struct axis {
    double start, end; /* The start is at position 0. */
    GArray *folds;     /* struct fold, in order */
};

/* Folds where none of `waves` (struct trace_wave) issues; with no waves, nowhere. */
void axis_init(struct axis *axis, uint64_t start, uint64_t end, const GPtrArray *waves);
void axis_clear(struct axis *axis);

double axis_position(const struct axis *axis, double time);
double axis_time(const struct axis *axis, double position);
/* The first fold that ends after `position`, or NULL. */
const struct fold *axis_fold_after(const struct axis *axis, double position);

/* The times (uint64_t) to label between two positions, at least `spacing` apart. They are evenly spaced where
 * no fold is in sight, and otherwise the roundest numbers to be had. */
GArray *axis_ticks(const struct axis *axis, double left, double right, double spacing);
