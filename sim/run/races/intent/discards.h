/* Loads whose values are thrown away. Compilers load early and select later, and widen loads; a pipelined
 * loop fetches one tile too many. What was never looked at races with nothing. Nor does a peek that is only
 * compared, as in `if (x < *least) atomic_min(least, x)`, where an old value just costs a needless atomic. */
#pragma once

#include "sim/run/machine/gpu.h"
#include "sim/run/races/intent/roles.h"

struct contested_byte {
    enum space space;
    uint64_t address;
};

struct discard_search {
    struct load_roles *roles; /* On the way, those in question are tried for polls. */
    GHashTable *statements;   /* The loads to follow. */
    GHashTable *waves; /* Those to follow them in. NULL for all, and then the machine is never stopped. */
    /* Of the conflicts in question. Other loads are followed in the lanes that read one of these places,
     * since what was read there must not excuse a later read of it, as in `ok &= slot == expected`. */
    GArray *places; /* struct contested_byte */
    /* The access_key of some of their executions. The machine is stopped once it is known whether all are
     * used.
     */
    GHashTable *in_question;
    bool keeps_last_values; /* What is in a register when the wave ends counts as used. */

    GHashTable *unwanted; /* The result, for struct detection. */
    bool has_found_one_in_question;
};

bool load_can_be_followed(const struct instruction *instruction);

void observe_discards(struct gpu *gpu, struct discard_search *search);
