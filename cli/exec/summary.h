/* What ran under `wavesim exec`, kernel by kernel. */
#pragma once

#include "sim/process/journal.h"

#include <cJSON.h>

/* `records` are struct kernel_record. */
struct launch_totals totals_of(const GPtrArray *records);
/* The whole report on each kernel's longest launch. */
void summary_append_profiles(const GPtrArray *records, GString *out);
void summary_append_text(const GPtrArray *records, const struct report_totals *found, int program_status,
                         GString *out);
cJSON *summary_to_json(const GPtrArray *records, int program_status);
