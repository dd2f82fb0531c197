/* How a repair is told: as instructions, and for a compiled kernel as changes to its source. */
#pragma once

#include "sim/litmus/model/model.h"

/* Of the edits that are applied. */
void repair_write(const struct model *model, const GArray *edits, GString *out);
