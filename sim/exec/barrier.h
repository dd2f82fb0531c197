/* Which barrier an instruction names (CDNA5 ISA guide, section 5.6.3). */
#pragma once

#include "sim/exec/wave.h"

/* 0 is no barrier. The other negative numbers belong to the trap handler. */
enum { CLUSTER_BARRIER_ID = -3, WORKGROUP_BARRIER_ID = -1, NAMED_BARRIERS = 16 };

struct barrier_operand {
    int number;
    unsigned members; /* 0 leaves the count as it is. */
};

static inline struct barrier_operand barrier_operand_of(const struct instruction *instruction,
                                                        const struct wave *wave)
{
    enum { NUMBER_MASK = 31, MEMBERS_SHIFT = 16, MEMBERS_MASK = 127 };
    uint32_t m0 = wave->scalar[REG_M0];
    return instruction->operands[0].count
               ? (struct barrier_operand){(int)(m0 & NUMBER_MASK), m0 >> MEMBERS_SHIFT & MEMBERS_MASK}
               : (struct barrier_operand){(int16_t)instruction->operands[0].integer};
}
