/* A profile as tables. */
#pragma once

#include "sim/run/profile/profile.h"

/* Which tables are whole, and in the order of the program. The others have only the costliest. */
enum profile_listing { LIST_ALL_WAITS = 1, LIST_ALL_COSTS = 2 };

void profile_append_text(const struct profile *profile, unsigned listing, GString *out);
