/* Where the other waves may be when one signals a barrier. Results are arrays of statements, for the caller
 * to free. */
#pragma once

#include "sim/check/inspection.h"

static inline bool waits_at_barrier(const struct instruction *instruction)
{
    return instruction->opcode->action == ACTION_BARRIER ||
           instruction->opcode->action == ACTION_BARRIER_WAIT;
}

/* The waits that complete a signal on the wave's own paths. A barrier that is not split is its own. */
GArray *waits_for_signal(struct inspection *inspection, uint32_t signal);

/* Start with only `inspection` set. */
struct meetings {
    struct inspection *inspection;
    GArray *waits;        /* All of the function's. */
    GPtrArray *followers; /* For each of them, those that can come later. */
};

/* Waves that take different branches meet at different instructions: those of which neither leads to the
 * other. */
GArray *waits_on_other_paths(struct meetings *meetings, uint32_t own);
void meetings_clear(struct meetings *meetings);
