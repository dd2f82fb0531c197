/* Which waves and cycles a trace is to hold. */
#pragma once

#include <stdint.h>

enum { TRACE_DEFAULT_WAVES = 32, TRACE_DEFAULT_EVENTS = 1000000, TRACE_MAX_WAVE_RANGES = 32 };

/* What to record. A zeroed selection is the default one: the first TRACE_DEFAULT_WAVES waves and a few later
 * workgroups, in detail until there are TRACE_DEFAULT_EVENTS events, and from then on in summary. */
struct trace_selection {
    struct {
        uint32_t first, last;
    } waves[TRACE_MAX_WAVE_RANGES];
    unsigned range_count;
    uint64_t start, end;   /* An `end` of 0 is the end of the run. */
    uint64_t detail_start; /* What comes before it is summarised. */
    uint64_t event_limit;  /* If it is given, the recording stops there. */
};
