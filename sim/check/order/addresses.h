/* Which bytes of LDS each instruction may touch, in any lane of any wave. */
#pragma once

#include "sim/check/flow/range.h"
#include "sim/check/inspection.h"

/* `size` bytes from each address. The second is for the instructions that have two; else it repeats the
 * first. */
struct lds_access {
    struct value_range addresses[2];
    uint32_t size;
};

enum overlap { OVERLAP_NEVER, OVERLAP_MAYBE, OVERLAP_SURELY };

/* A struct lds_access by statement, for those whose address is known at all. */
GHashTable *lds_accesses_find(struct inspection *inspection);

/* NULL is an access that may be anywhere. */
enum overlap lds_overlap(const struct lds_access *a, const struct lds_access *b);
