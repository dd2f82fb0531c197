/* VGPR bank conflicts. A bank reads one register of 32 lanes a cycle, a little ahead of the ALU. What the
 * last few instructions read or wrote is still at hand, and takes no read. So a conflict costs time only
 * where one bank stays busier than the ALU, which is worked out from the order of the text. */
#pragma once

#include "isa/program.h"
#include "sim/run/figures.h"

enum { BANK_STALLS_KEPT = 64 };

/* Those of the statements that were last asked about. `first` starts as NO_STATEMENT. */
struct bank_stalls {
    uint32_t first;
    uint8_t cycles[BANK_STALLS_KEPT];
};

/* The cycles that the statement waits for its VGPRs to be read. */
unsigned bank_stall_at(struct bank_stalls *stalls, const struct machine *machine,
                       const struct program *program, uint32_t statement, bool wave64);
