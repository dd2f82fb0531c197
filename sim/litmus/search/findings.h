/* What a search found wrong with a test, apart from its final states. */
#pragma once

#include "sim/litmus/search/exploration.h"

/* Sets `findings` and `is_faulty`, at the end of the search. */
void exploration_add_findings(struct exploration *exploration);
