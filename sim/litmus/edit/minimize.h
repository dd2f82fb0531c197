/* Says which of a test's waits, cache operations, fences and scopes are needed, and what each prevents. */
#pragma once

#include "sim/litmus/search/search.h"

/* Appends that in words. `text` gets the test without those that are not needed. Returns whether all of them
 * could be decided. */
bool litmus_minimize(const struct exploration *exploration, const struct litmus_options *options,
                     GString *out, GBytes **text);
