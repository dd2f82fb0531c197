/* Witnesses in plain words. */
#pragma once

#include "sim/litmus/explain/witness.h"

/* Joining a queue is a step of the machine, but not worth a sentence. */
bool step_is_told(const struct witness_step *step);
/* "P1's load of x hit a stale line in CU 2's GL0: it read 0, though GL2 held 1" */
void step_write(const struct litmus_test *test, const struct witness_step *step, GString *out);

/* The numbered steps, with the weak ones marked. */
void witness_write(const struct witness *witness, GString *out);
/* Its first weak step, or NULL. */
const struct witness_step *witness_culprit(const struct witness *witness);
