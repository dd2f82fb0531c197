/* Sets the trace of one launch among the other work of its process. */
#pragma once

#include "sim/process/journal.h"

/* Rewrites the file with a row for each stream and each kernel, unless none of the struct timed_task in
 * `tasks` was traced. */
void stream_rows_add(const char *path, const GArray *tasks, struct problems *problems);
