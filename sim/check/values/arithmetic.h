/* The table of what ALU instructions compute from their sources. */
#pragma once

#include "isa/opcode.h"
#include "sim/check/values/algebra.h"

enum { MAX_ARITHMETIC_SOURCES = 3 };

struct arithmetic {
    struct value_store *store;
    const struct opcode *opcode;
    bool wave64;
    unsigned truth_table; /* Of a bitop. */
    /* Low and high words of what is read, in order: a destination that is read comes first, and SCC or a
     * scalar instruction's EXEC last. */
    const struct value *sources[MAX_ARITHMETIC_SOURCES][2];
};

bool arithmetic_is_known(const struct opcode *opcode);
/* A word of the result; for a saveexec, of the new EXEC. NULL if that is not known. */
const struct value *arithmetic_result(const struct arithmetic *on, unsigned word);
/* SCC, or the lane's bit of a mask that is written. NULL if that is not known. */
const struct value *arithmetic_flag(const struct arithmetic *on);

const struct value *arithmetic_is_zero(struct value_store *store, const struct value *const words[2]);
