/* Loads whose values are thrown away. Compilers load early and select later, and widen loads; a pipelined
 * loop fetches one tile too many. What was never looked at races with nothing. */
#pragma once

#include "sim/run/machine/gpu.h"

struct discard_search {
    GHashTable *statements; /* The loads to follow. */
    /* The access_key of some of their executions. If all of these prove to be used, the machine is stopped.
     */
    GHashTable *in_question;
    bool keeps_last_values; /* What is in a register when the wave ends counts as used. */

    GHashTable *unwanted; /* The result, for struct detection. */
    bool has_found_one_in_question;
};

void observe_discards(struct gpu *gpu, struct discard_search *search);
