/* A formula applied to places. */
#pragma once

#include "sim/exec/formula.h"
#include "sim/exec/place.h"

struct alu_pass {
    const struct formula *formula;
    shortcut *shortcut; /* The formula's, if this use of it allows. */
    struct operand_place sources[MAX_SOURCES];
    struct operand_place result, flag;
    /* In a dot product, the pairs to multiply. They take the place of the first two sources. */
    const struct operand_place (*factors)[2];
    uint8_t factor_count;
    uint8_t source_count;
    uint8_t type;      /* The mnemonic's last. */
    uint8_t parameter; /* The formula's, or the relation of a comparison. */
    int8_t scale;      /* The output modifier, as a power of two. */
    bool clamp;
    bool scalar;      /* It runs once, whatever EXEC is. */
    bool starts_word; /* It writes part of a register, and the next pass writes the rest. */
};
