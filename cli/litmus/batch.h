/* Reports on many litmus files at once, and hands the reports over in order. */
#pragma once

#include "sim/litmus/report/report.h"

/* Called on the caller's thread. Returns false to stop the batch. */
typedef bool (*report_visitor)(const char *path, struct litmus_report *report, void *context);

struct batch_item {
    const char *path;
    GBytes *text; /* NULL if it is to be read from there. */
    /* For a kernel, as litmus_report_kernel takes them. */
    const struct launch *launch;
    const struct policy *policy;
    const GArray *shown;
};

/* `files` holds struct batch_item. Shows progress meanwhile. */
void batch_run(const GArray *files, unsigned jobs, const struct litmus_request *request, report_visitor visit,
               void *context);
