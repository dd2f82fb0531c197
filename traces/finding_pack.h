/* A finding with every field, on its way between two processes of one release. The form is not stable. */
#pragma once

#include "traces/finding.h"

#include <cJSON.h>

/* The caller deletes it. */
cJSON *finding_pack(const struct finding *finding);
/* NULL if it is not a whole finding, or if `find` does not know its rule. */
struct finding *finding_unpack(const cJSON *packed, const struct rule *(*find)(struct span name));
