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

/* A search has two passes. The first follows only the loads in question, and stops the machine once it knows
 * whether any of them may be thrown away. Only then is the second needed, which follows all. */
struct discard_search {
    bool is_second_pass;
    bool keeps_last_values;   /* What is in a register when the wave ends counts as used. */
    struct load_roles *roles; /* On the way, the loads in question are tried for polls. */

    GHashTable *in_question; /* The access_key of each. */
    bool has_found_one_in_question;

    GHashTable *statements; /* Theirs. */
    /* struct contested_byte, of their conflicts. Other loads are followed in the lanes that read one of
     * these, since what was read there must not excuse a later read of it, as in `ok &= slot == expected`. */
    GArray *places;
    GHashTable *unwanted; /* The result, for struct detection. */
};

void observe_discards(struct gpu *gpu, struct discard_search *search);
