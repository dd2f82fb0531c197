/* --trace, and the options that choose what it records. */
#pragma once

#include "traces/timeline/recorder.h"

struct trace_options {
    char *path;                       /* NULL if no trace is wanted. */
    struct trace_selection selection; /* Set by trace_options_resolve. */

    /* Lists for `struct usage`: --trace; and --trace-waves, --trace-cycles and --trace-limit. */
    GOptionEntry output_entries[2], selection_entries[4];
    char *waves, *cycles, *limit;
};

void trace_options_init(struct trace_options *options);
/* After parsing. Prints what is wrong and returns false on bad usage. */
bool trace_options_resolve(struct trace_options *options);
void trace_options_clear(struct trace_options *options);

/* Writes the trace to `options->path`, and says on standard error if it holds only a part of the run. Prints
 * why and returns false if it cannot. */
bool trace_options_save(const struct trace_options *options, const struct trace *trace);
/* Only the latter. */
void trace_report_extent(const struct trace *trace);

/* "FROM-TO", where an end that is left out is 0 or TRACE_FOREVER. Prints what is wrong and returns false. */
bool parse_time_range(const char *option, const char *text, uint64_t *start, uint64_t *end);
