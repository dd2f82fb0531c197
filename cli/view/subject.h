/* What `view` is given: a trace, or a kernel or litmus test that it runs to get one. */
#pragma once

#include "cli/run/launch_options.h"
#include "cli/trace_options.h"

/* A zeroed subject is an empty one. */
struct subject {
    char *path;          /* From which the trace can be read, in this process and after exec; or NULL. */
    struct trace *trace; /* NULL while a stored trace has not been read. */
    FILE *scratch;       /* An anonymous file that `path` names, or NULL. */
};

/* Each of these prints why and returns false if it fails. */

/* Runs the file unless it is a trace. */
bool subject_open(struct subject *subject, const char *path, struct launch_options *launch,
                  const struct trace_selection *selection);
bool subject_need_trace(struct subject *subject);
bool subject_need_path(struct subject *subject);

void subject_clear(struct subject *subject);
