/* The logs of herd7 and litmus7, which mcompare7 reads. Where they count executions, the first counts states.
 */
#pragma once

#include "sim/litmus/exploration.h"
#include "sim/litmus/sample.h"

/* "1:v10=1; [x]=0;" */
void log_write_state(const struct litmus_test *test, const uint64_t *state, GString *out);

/* Each ends with a blank line. */
void log_write(const struct exploration *exploration, GString *out);
void log_write_histogram(const struct litmus_test *test, const struct histogram *histogram, GString *out);
