/* What a search found wrong with a test, apart from its final states. */
#pragma once

#include "sim/litmus/search/exploration.h"

/* Registers used too early, on the paths that threads have taken so far. The caller frees the list. */
GPtrArray *model_hazards(const struct model *model);

/* Sets `findings` and `is_faulty`, at the end of the search. */
void exploration_add_findings(struct exploration *exploration);
