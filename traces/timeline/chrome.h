/* Traces as Chrome Trace Event JSON. docs/traces.md describes the format. */
#pragma once

#include "base/problem.h"
#include "traces/timeline/trace.h"

#include <stdio.h>

#define TRACE_FORMAT_VERSION 1

/* Write errors are left in the stream. */
void trace_write(const struct trace *trace, FILE *stream);
/* The file is complete or untouched. */
bool trace_save(const struct trace *trace, const char *path, GError **error);
/* Saves a copy of a trace that has been written, and has `row_count` rows, with those of `more` after them.
 */
bool trace_save_with_rows(struct span written, uint32_t row_count, const struct trace *more, const char *path,
                          GError **error);

/* NULL, with a problem, if the bytes are not a whole trace. `path` is for messages. */
struct trace *trace_read(GBytes *bytes, const char *path, struct problems *problems);
