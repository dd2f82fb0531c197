/* The exhaustive search of a test's states. */
#pragma once

#include "sim/litmus/search/exploration.h"

/* The test must outlive the result. */
struct exploration *litmus_explore(const struct litmus_test *test, const struct litmus_options *options);
void exploration_free(struct exploration *exploration);
