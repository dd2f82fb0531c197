/* A profile as JSON. docs/tuning.md describes it. */
#pragma once

#include "sim/run/profile/profile.h"

#include <cJSON.h>

/* Adds its members to the object. Of a long program's instructions only the costliest are there, unless
 * `all`. */
void profile_add_json(const struct profile *profile, bool all, cJSON *root);
