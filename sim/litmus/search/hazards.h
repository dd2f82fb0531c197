/* Registers that are used before their loads have been waited for. */
#pragma once

#include "sim/litmus/model/model.h"

/* On the paths that threads have taken so far. The caller frees the list. */
GPtrArray *model_hazards(const struct model *model);
