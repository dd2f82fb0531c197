/* What the waves of a kernel's witness executed between its steps, which is found by running them again. */
#pragma once

#include "sim/litmus/explain/witness.h"

/* Fills in what the steps have `cited`, the `callers` and the `polls`. The model is as the witness has left
 * it. */
void witness_follow_waves(struct witness *witness);

/* The statement whose line of source stands for this one, as the thread last executed it. In code that is not
 * optimised, `atomicCAS` and its like are calls, and the user's line is that of the call. */
uint32_t witness_cited(const struct witness *witness, unsigned thread, uint32_t statement);
