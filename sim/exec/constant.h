/* The bits that a constant operand supplies. The assembler turns what is written into an inline constant or a
 * literal, and the hardware expands an inline constant in a way that depends on the instruction. */
#pragma once

#include "isa/instruction.h"

/* Where an operand departs from the rule, which is that both formats follow the operand's type. */
struct constant_rule {
    uint8_t written;  /* enum type: the format in which the assembler encodes a real number. */
    uint8_t expanded; /* The format in which the hardware supplies an inline float. */
    bool repeats;     /* The low half of an inline constant is supplied in the high half too. */
    bool keeps_bits;  /* The assembler makes no inline float of an integer that has its bits. */
};

struct constant_rule constant_rule_of(const struct opcode *opcode);

/* Whether, on gfx1250, a 64-bit operand gets the constant as it stands, with no lit64(). */
bool constant_is_encoded_whole(const struct instruction *instruction, const struct operand *operand);

/* For an OPERAND_INTEGER or an OPERAND_FLOAT. */
uint64_t constant_bits(const struct operand *operand, enum type type, struct constant_rule rule);
