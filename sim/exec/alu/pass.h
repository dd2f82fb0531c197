/* A formula, and the places that it is applied to. */
#pragma once

#include "sim/exec/formulas/formula.h"
#include "sim/exec/place.h"

/* Where a shortcut finds a source's words with no work: at `start`, plus the address of v0 under the mask. */
struct bound_words {
    uintptr_t start, vgpr_mask;
};

struct alu_pass {
    const struct formula *formula;
    shortcut *shortcut;                       /* The formula's, if this use of it allows. */
    struct bound_words words[2][MAX_SOURCES]; /* The lower ones, and for a wide shortcut the upper. */
    uint8_t unbound; /* A bit for each source whose words have to be worked out each time. */
    struct operand_place sources[MAX_SOURCES];
    struct operand_place result, flag;
    /* In a dot product, the pairs to multiply. They take the place of the first two sources. */
    const struct operand_place (*factors)[2];
    uint8_t factor_count;
    uint8_t source_count;
    uint8_t type;        /* The mnemonic's last. */
    uint8_t parameter;   /* The formula's, or the relation of a comparison. */
    int8_t scale;        /* The output modifier, as a power of two. */
    bool is_signed;      /* As `type` is. */
    bool works_in_place; /* Its result is a VGPR that no pass of the plan reads. */
    bool clamp;
    bool scalar;      /* It runs once, whatever EXEC is. */
    bool starts_word; /* It writes part of a register, and the next pass writes the rest. */
};
