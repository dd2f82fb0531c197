/* Whether the source spells a load or a store as an atomic one. In LDS and at CU scope, a relaxed atomic is
 * the same instruction as a plain access, so only the source can say. */
#pragma once

#include "isa/program.h"
#include "sim/exec/copy.h"

enum spelling {
    SPELT_UNKNOWN, /* The code has no line tables, or the source cannot be read. */
    SPELT_HIDDEN,  /* Behind a macro from elsewhere, or within a clause. */
    SPELT_PLAIN,
    SPELT_ATOMIC,
};

enum spelling spelling_of(const struct program *program, uint32_t statement);

/* The compiler neither merges atomics nor makes them scalar. */
static inline bool opcode_can_be_atomic(const struct opcode *opcode)
{
    return opcode->access.count == 1 && opcode->access.size <= sizeof(uint64_t) &&
           opcode->unit != UNIT_SMEM && !opcode_copies(opcode);
}

/* Whether it is an atomic with which locks are taken. */
static inline bool opcode_exchanges(const struct opcode *opcode)
{
    return opcode->operation == STEM_SWAP || opcode->operation == STEM_COMPARE_SWAP ||
           opcode->operation == STEM_COND_SWAP;
}
