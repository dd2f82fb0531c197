/* Puts a launch's trace on the clock of the program that made the launch. */
#pragma once

#include "traces/timeline/trace.h"

/* Makes everything happen so much later. */
void trace_shift(struct trace *trace, uint64_t later);
