/* printf, for a format and arguments that a kernel has packed into 64-bit words. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* The format comes first. It and each string are terminated, and padded to a whole word. The words are not
 * trusted: the text ends where they stop making sense. */
void format_packed(GString *out, const uint64_t *words, size_t count);
