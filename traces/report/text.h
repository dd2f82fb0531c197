/* The parts of the text report that a CI log has too. */
#pragma once

#include "traces/report/report.h"

void verdict_write_assumption(const struct verdict *verdict, GString *out);
void verdict_write_text(const struct verdict *verdict, GString *out);
/* The table by rule, and the totals. It holds no text of the user's. */
void report_write_summary(struct report *report);
/* The end of a sentence: " 1 error, 2 warnings." */
void report_totals_append(const struct report_totals *totals, GString *out);
