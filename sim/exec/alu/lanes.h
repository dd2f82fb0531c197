/* Values that move between lanes. */
#pragma once

#include "sim/exec/decoded.h"

/* Which lane each lane takes its value from. */
struct lane_gather {
    uint8_t from[MAX_LANES];
    uint64_t valid; /* The others take zero. */
};

/* Drops the lanes whose source is not among `active`. */
void gather_from_active(struct lane_gather *gather, uint64_t active, unsigned lane_count);
/* Writes `lanes` of one vector register from another, which may be the same. */
void gather_apply(const struct lane_gather *gather, struct wave *wave, unsigned target, unsigned source,
                  uint64_t lanes);

/* An instruction with DPP modifiers is given back with REG_PERMUTED as its first source, and `dpp` set to
 * what fills that. Any other is given back as it is. NULL if the modifiers are not understood. */
const struct instruction *dpp_decode(const struct decoding *in, const struct dpp **dpp);
/* Fills REG_PERMUTED, and returns the lanes that the instruction goes on to write. */
uint64_t dpp_apply(const struct dpp *dpp, struct wave *wave, uint64_t lanes);
