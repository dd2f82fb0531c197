/* The logs of herd7 and litmus7, which mcompare7 reads. Where they count executions, the first counts states.
 */
#pragma once

#include "sim/litmus/sample.h"
#include "sim/litmus/search/exploration.h"

/* "1:v10=1; [x]=0;" */
void log_write_state(const struct litmus_test *test, const uint64_t *state, GString *out);

/* Each ends with a blank line. */
void log_write(const struct exploration *exploration, bool has_race, GString *out);
void log_write_histogram(const struct litmus_test *test, const struct histogram *histogram, GString *out);
