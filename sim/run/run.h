/* One execution of a kernel, with every ordering violation that it meets. */
#pragma once

#include "sim/run/result.h"

/* NULL, with a problem, if the launch does not suit the kernel or the machine. The result borrows the
 * program. A trace whose selection was left open shows the first violation, for which the launch may run
 * twice, unless it brings its own memory. */
struct run_result *run_launch(const struct run_plan *given, struct problems *problems);
