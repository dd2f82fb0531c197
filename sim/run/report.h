/* The figures of a run, as text and as JSON. */
#pragma once

#include "sim/run/profile/text.h"
#include "sim/run/run.h"

#include <cJSON.h>

/* `listing` is of enum profile_listing. */
void run_report_text(const struct run_result *result, unsigned listing, GString *out);
/* With every wait. The caller deletes it. */
cJSON *run_report_json(const struct run_result *result, unsigned listing);
