/* What `view` is given: a trace, or a kernel or litmus test that it runs to get one. */
#pragma once

#include "cli/run/launch_options.h"
#include "cli/trace_options.h"

/* NULL after printing why. */
struct trace *subject_trace(const char *path, struct launch_options *launch,
                            const struct trace_selection *selection);
