/* What is worked out once from a trace, so that a frame costs by its size and not by the trace's. */
#pragma once

#include "traces/timeline/lookup.h"

/* Time spent in each activity. */
struct time_tally {
    double time[ACTIVITY_COUNT];
};

/* The stall that took most of it; ACTIVITY_ISSUE if there was none. */
unsigned tally_main_stall(const struct time_tally *tally);

struct lane_entry {
    uint64_t start, end;
    uint32_t operation;
    uint8_t level; /* Where it was served. */
};

struct wave_summary {
    const struct trace_wave *wave;
    struct time_tally *checkpoints;
    GArray **lanes;     /* struct lane_entry, for each of the wave's lanes */
    uint64_t *meetings; /* By barrier: when the last recorded wave of the workgroup signalled. */
    uint32_t peaks[COUNTER_COUNT];
};

/* The lines on show are numbered on from 0: those of the assembly, and then those of the user's source. */
struct line_summary {
    uint32_t source, number; /* In that, from 1. */
    uint32_t origin;         /* Of an instruction: its line in the user's source, or TRACE_NONE. */
    uint64_t stalled;        /* Over all recorded waves. */
    uint64_t issues;
    uint32_t step;                        /* Of a witness: the first that is told of it, from 1; or 0. */
    uint32_t longest_wave, longest_slice; /* Its longest stall, if it has stalled. */
};

enum code_side { SIDE_ASSEMBLY, SIDE_USER, SIDE_COUNT };

struct side_summary {
    uint32_t first, count; /* Lines. */
    uint64_t most_stalled;
};

enum { OVERVIEW_COLUMNS = 480 };

struct summary {
    const struct trace *trace;
    struct wave_summary *waves;
    struct line_summary *lines;
    uint32_t *statement_lines; /* By statement. */
    struct side_summary sides[SIDE_COUNT];
    uint32_t line_count;
    GArray *costly_lines;     /* uint32_t: those that stalled on a counter or barrier, the costliest first */
    GArray *steps;            /* struct trace_note: those of all waves, in order */
    size_t longest_statement; /* In bytes. */
    struct time_tally overview[OVERVIEW_COLUMNS]; /* Equal parts of the recorded time, over all waves. */
    /* For the legend: a bit for each that occurs. */
    uint32_t activities, levels;
    bool has_waits, has_barriers, has_tasks;
    uint64_t gauges_start, gauges_end; /* Equal if there are none. */
};

struct summary *summary_new(const struct trace *trace);
void summary_free(struct summary *summary);

struct time_tally summary_tally(const struct wave_summary *wave, double start, double end);
/* The same with no search: it counts from slice `*next`, and leaves that at the first to end after `end`. */
struct time_tally summary_tally_from(const struct wave_summary *wave, unsigned *next, double start,
                                     double end);
/* How many lanes it takes to show the operations between two times; at least 1 if the wave has any. */
unsigned summary_lanes_between(const struct wave_summary *wave, double start, double end);
uint32_t summary_line_of(const struct summary *summary, uint32_t statement);
/* From 1, as `wavesim litmus` numbers them. */
unsigned summary_step_number(const struct summary *summary, const struct trace_note *note);
static inline enum code_side summary_side_of(const struct summary *summary, uint32_t line)
{
    return line < summary->sides[SIDE_USER].first ? SIDE_ASSEMBLY : SIDE_USER;
}

const struct trace_slice *summary_longest_stall(const struct summary *summary, uint32_t line);

/* The first entry of a lane, from `from` on, that ends after `time`. */
unsigned lane_entry_after(const GArray *lane, unsigned from, double time);
/* The index of the operation that a statement has in flight at a time, or TRACE_NONE. */
uint32_t summary_operation_at(const struct wave_summary *wave, struct trace_point point);
