/* Code sequences as assembly. */
#pragma once

#include "sim/lower/lower.h"

/* Appends each instruction to `lines`, as a string to free. `access` is the access with its operands; it may
 * be NULL for a fence. */
void sequence_lines(const struct lowering *lowering, const struct sequence *sequence, const char *access,
                    GPtrArray *lines);

/* A 32-bit access of this kind (an add, for a read-modify-write) on example registers. The caller frees it.
 */
char *access_example(const struct lowering *lowering, const struct source_access *access);
