/* Which registers a thread's code uses, and where their values no longer matter. */
#pragma once

#include "isa/program.h"

struct liveness {
    uint32_t first, end; /* The statements that can be reached lie between these. */
    GArray *registers;   /* uint16_t: those that a node has to hold */
    unsigned words;      /* In a set of them. */
    /* Two sets for each statement, and for the end: those whose active lanes may be read, and those of which
     * any lane may be. A write replaces only the active lanes. */
    uint64_t *sets;
};

struct liveness_question {
    const struct program *program;
    const struct function *start; /* NULL for a litmus thread, whose other registers never change. */
    bool wave64;
    const GArray *observed; /* uint16_t registers, read at the end */
};

void liveness_init(struct liveness *liveness, const struct liveness_question *question);
void liveness_clear(struct liveness *liveness);

enum register_life { REGISTER_DEAD, REGISTER_DEAD_IN_ACTIVE_LANES, REGISTER_LIVE };

/* Before the statement. `index` is into `registers`. */
static inline enum register_life liveness_at(const struct liveness *liveness, uint32_t statement,
                                             unsigned index)
{
    const uint64_t *sets =
        &liveness->sets[(size_t)(MIN(statement, liveness->end) - liveness->first) * 2 * liveness->words];
    return (sets[index / 64] >> index % 64 & 1) + (sets[liveness->words + index / 64] >> index % 64 & 1);
}

/* The index of a register, or -1. */
int liveness_index(const struct liveness *liveness, unsigned reg);
