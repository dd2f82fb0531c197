/* The text of --arg. */
#pragma once

#include "sim/run/run.h"

/* The argument borrows `text`, and its `bytes` are the caller's to release. Prints what is wrong and returns
 * false on a bad one. */
bool argument_parse(const char *text, struct argument *argument);

/* A whole number, with an optional K, M or G for a power of 1,024. */
bool parse_bytes(const char *text, uint64_t most, uint64_t *bytes);
