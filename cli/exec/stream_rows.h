/* Gives the trace of one launch a row for each stream and each kernel of its process. */
#pragma once

#include "sim/process/journal.h"

/* Copies the trace at `launch_path` to `path`, with the rows. It does nothing unless one of `tasks`, which
 * are struct timed_task, was traced. */
void stream_rows_add(const char *launch_path, const GArray *tasks, const char *path,
                     struct problems *problems);
