/* Reports on many litmus files at once, and hands the reports over in order. */
#pragma once

#include "sim/litmus/report.h"

/* Called on the caller's thread. Returns false to stop the batch. */
typedef bool (*report_visitor)(const char *path, struct litmus_report *report, void *context);

/* `files` holds struct input_file. Shows progress meanwhile. */
void batch_run(const GArray *files, unsigned jobs, const struct litmus_request *request, report_visitor visit,
               void *context);
