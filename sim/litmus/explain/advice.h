/* What a witness shows about the cause of a kernel's fault, and about its cure. */
#pragma once

#include "sim/litmus/explain/witness.h"

/* Adds notes to the fault's finding, and moves its places from installed headers to the user's lines. */
void witness_advise(const struct witness *witness, struct finding *finding);
