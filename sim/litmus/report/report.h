/* All that is to be said about one litmus file or kernel. Different ones may be reported on different
 * threads. */
#pragma once

#include "base/problem.h"
#include "sim/litmus/options.h"
#include "sim/litmus/sample.h"
#include "traces/timeline/trace.h"

enum witness_choice { WITNESS_ON_FAILURE, WITNESS_ALWAYS, WITNESS_NEVER };

/* Zeroed, it asks for herd's log. */
struct litmus_request {
    struct litmus_options options; /* With replacements, only what they change is reported. */
    struct sampling sampling;      /* With any runs, their histogram takes the place of the log. */
    enum witness_choice witness;
    bool repairs, minimizes;
    bool emits; /* Only the GFX12 text: as it is, or repaired, or minimized. What else is said goes to
                   `remarks`. */
    bool traces, counts_states, colour;
};

struct litmus_report {
    GString *text, *remarks;
    struct problems problems;
    struct trace *trace; /* If one was asked for, and the test has an execution to show. */
    bool has_failed;     /* An error, a `~exists` or `forall` that does not hold, or harm by a replacement. */
    bool has_warning, is_undecided, may_hang;
    uint64_t replaced; /* A bit for each replacement that the test uses. */
};

/* If `bytes` is NULL it reads the file, or standard input for "-". */
void litmus_report(const char *path, GBytes *bytes, const struct litmus_request *request,
                   struct litmus_report *report);
/* `shown` holds the unsigned indices of the buffers to list. */
void litmus_report_kernel(const struct launch *launch, const struct policy *policy, const GArray *shown,
                          const struct litmus_request *request, struct litmus_report *report);
void litmus_report_clear(struct litmus_report *report);

/* A witness of the test's outcome or, if that cannot happen, an ordinary execution. NULL after a problem. */
struct trace *litmus_trace(const char *path, GBytes *bytes, const struct litmus_options *options,
                           struct problems *problems);
