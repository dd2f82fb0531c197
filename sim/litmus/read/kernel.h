/* Makes a test of a kernel's launch: a thread for each wave, and no locations until the search finds them. */
#pragma once

#include "sim/litmus/test.h"

/* The launch and the policy must outlive it. Its waves must number at most LITMUS_MAX_THREADS. `shown` holds
 * the unsigned indices of the buffers whose final contents matter, and may be NULL. */
struct litmus_test *litmus_of_kernel(const struct prepared_launch *launch, const struct policy *policy,
                                     const GArray *shown);
