/* Arithmetic instructions, reduced to passes: formulas applied to places. */
#pragma once

#include "sim/exec/decoded.h"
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

/* A VOPD pair, a packed operation, a swap and a saveexec have two. Both read before either writes. */
enum { MAX_PASSES = 2 };

struct alu_plan {
    unsigned pass_count;
    uint32_t mode_mask; /* The bits of MODE that its shortcuts depend on. */
    struct alu_pass passes[MAX_PASSES];
};

/* These take an alu_plan. */
computation alu_compute;
/* For passes with shortcuts and whole VGPRs as results, of which only the first has a flag. Faster. */
computation alu_compute_words;
/* For scalar passes of integer formulas only, and faster. */
computation alu_compute_scalar;

/* A pass that copies. */
struct alu_pass alu_move(struct operand_place target, struct operand_place source);

/* Moves whose registers are swapped, or offset by M0. */
bool moves_decode(const struct decoding *in, struct decoded_operation *out);
