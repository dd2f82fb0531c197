/* Traces for tests, recorded from a toy machine whose latencies are random. */
#pragma once

#include "traces/timeline/recorder.h"
#include "viz/view.h"

/* The statements of the sample program. Each is on the line that is 2 more. */
enum {
    SAMPLE_ARGUMENTS,
    SAMPLE_WAIT_ARGUMENTS,
    SAMPLE_LOAD_A, /* The loop begins here, */
    SAMPLE_LOAD_B,
    SAMPLE_WAIT_A,
    SAMPLE_LDS_STORE,
    SAMPLE_USE_B,
    SAMPLE_WAIT_LDS,
    SAMPLE_SIGNAL,
    SAMPLE_BARRIER_WAIT,
    SAMPLE_WAIT_B, /* and ends here. */
    SAMPLE_STORE,
    SAMPLE_END,
    SAMPLE_FIRST_LINE = 2,
};

enum { SAMPLE_WORKGROUP_WAVES = 4 };

struct sample_trace {
    uint32_t seed;
    unsigned workgroups, iterations;
    /* A missing wait in the last wave's last iteration, and a race between its first two waves. */
    bool has_findings;
    struct trace_selection selection;
};

struct trace *sample_trace(struct sample_trace sample);

/* Every character is 0.6 of its font's size wide. */
struct metrics sample_metrics(void);
/* Initialises, sizes and opens a view. */
void sample_view(struct view *view, struct trace *const *traces, unsigned count, float width, float height);
