/* A witness as a trace, for the viewer. */
#pragma once

#include "sim/litmus/explain/witness.h"
#include "traces/timeline/trace.h"

/* Time is in steps. Instructions that only compute are left out. */
struct trace *witness_trace(const struct witness *witness);
