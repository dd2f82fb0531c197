/* Finds a smallest set of added waits, cache operations and widened scopes that forbids a test's outcome. */
#pragma once

#include "sim/litmus/search/search.h"

enum repair_verdict { REPAIR_FOUND, REPAIR_NOT_NEEDED, REPAIR_IMPOSSIBLE, REPAIR_UNDECIDED };

/* Appends what it found, in words. Unless the verdict is one of the last two, `text` gets the test's text
 * with the repair. */
enum repair_verdict litmus_repair(const struct exploration *exploration, const struct litmus_options *options,
                                  GString *out, GBytes **text);
