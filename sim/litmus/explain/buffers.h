/* What a kernel's buffers can hold when it ends. */
#pragma once

#include "sim/litmus/search/exploration.h"

/* A line for each final state, with the words that any of them has changed. */
void buffers_write(const struct exploration *exploration, GString *out);
