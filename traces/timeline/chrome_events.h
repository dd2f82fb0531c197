/* Builds a trace from its stored events, checking each. Events of unknown kinds are passed over. */
#pragma once

#include "traces/timeline/trace.h"

#include <cJSON.h>

/* Start with a zeroed one whose `trace` is new. */
struct event_reader {
    struct trace *trace;
    bool has_header;
    char *complaint; /* About the first event that was wrong. The caller frees it. */
};

/* False, with a complaint, if the event is wrong. */
bool event_reader_take(struct event_reader *reader, const cJSON *event);
/* Settles the trace. False, with a complaint, if its parts do not fit together. */
bool event_reader_finish(struct event_reader *reader);
