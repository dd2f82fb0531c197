/* The figures of a run, as text and as JSON. */
#pragma once

#include "sim/run/run.h"

#include <cJSON.h>

/* Lists only the costliest waits, unless `all_waits`; then it lists every one that ran, in program order. */
void run_report_text(const struct run_result *result, bool all_waits, GString *out);
/* With every wait. The caller deletes it. */
cJSON *run_report_json(const struct run_result *result);
