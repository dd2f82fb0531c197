/* Finds that a nest of AND, OR and XOR comes to one of its own parts, as when EXEC is narrowed and put back.
 */
#pragma once

#include "sim/check/values/value.h"

/* A value that already exists, or a constant, that equals the operation. NULL if none is found. */
const struct value *bitwise_shortcut(struct value_store *store, enum value_kind kind, const struct value *a,
                                     const struct value *b);
