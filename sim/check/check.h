/* The static checker: judges every path of every function, with no inputs. */
#pragma once

#include "sim/check/function_report.h"

/* A struct function_report for each kernel and callable function, in order. A subroutine is checked as part
 * of its callers, and has none. The array owns the reports. */
GArray *check_program(const struct program *program, const struct check_options *options);
