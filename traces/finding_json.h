/* A finding as the JSON object that `check`, `run` and traces share. */
#pragma once

#include "traces/finding.h"

#include <cJSON.h>

/* The caller deletes it. */
cJSON *finding_to_json(const struct finding *finding);
