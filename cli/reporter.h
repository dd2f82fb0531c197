/* The options that shape a report of findings, and its way to standard output. */
#pragma once

#include "cli/progress.h"
#include "traces/report/report.h"

#include <stdio.h>

/* Call reporter_init, list `entries` in the usage, parse, and call reporter_prepare. Not to be copied. */
struct report_flags {
    GOptionEntry entries[5];
    struct report report;
    struct progress progress; /* It makes way for the report. */
    FILE *stream;             /* Standard output, unless it is changed before reporter_prepare. */
    char *format;
};

void reporter_init(struct report_flags *reporter);
/* On a bad value it prints why and returns false. */
bool reporter_prepare(struct report_flags *reporter);
void reporter_clear(struct report_flags *reporter);

void reporter_add(struct report_flags *reporter, const struct verdict *verdict);
/* Empties the list. */
void reporter_add_problems(struct report_flags *reporter, struct problems *problems);
/* `figures` may be NULL. */
enum exit_status reporter_end(struct report_flags *reporter, const struct report_figures *figures);
