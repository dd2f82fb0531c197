/* Regular expressions over bytes. */
#pragma once

#include "base/text.h"

/* The first group, or the whole match if the pattern has none. NULL if there is no match. The caller frees
 * it. */
char *span_search(struct span text, const char *pattern);
