/* The edits from which a repair is chosen. */
#pragma once

#include "sim/litmus/edit/change.h"
#include "sim/litmus/model/model.h"

/* What an insertion `needs` its thread to use. */
enum use {
    USES_VECTOR = 1,
    USES_LDS = 2,
    USES_SCALAR = 4,
    USES_WRITE_BACK = 8,
    USES_UNORDERED_WRITE_BACK = 16,
    USES_ASYNC = 32,
    USES_TENSOR = 64
};

/* An array of struct edit, for a model that has been searched. Unoptimised code has hundreds of accesses to
 * its stack, so a choosy list leaves out the places in a kernel where that search has seen nothing to order.
 */
GArray *repair_candidates(const struct model *model, bool is_choosy);
/* Whether the search of an edited kernel has seen something to order in such a place. */
bool shows_more_candidates(const struct model *original, const struct model *edited);
