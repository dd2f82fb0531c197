/* How a piece of work ended. The values are wavesim's exit statuses. */
#pragma once

#include "traces/finding.h"

enum exit_status { STATUS_CLEAN = 0, STATUS_ERRORS = 1, STATUS_BAD_INPUT = 2, STATUS_UNDECIDED = 3 };

/* The status of two pieces of work together: bad input, then errors, then undecided. */
enum exit_status status_combine(enum exit_status a, enum exit_status b);
enum exit_status status_of_findings(const GPtrArray *findings, bool strict);
