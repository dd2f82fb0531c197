/* The text of an instruction with its numbers taken out: those of registers, constants and offsets. Most
 * lines of compiled code have the outline of an earlier one. */
#pragma once

#include "isa/instruction.h"

enum { LONGEST_OUTLINED = 160, MOST_NUMBERS = 12 };

/* In an outline each stands for the number itself, and a register's is followed by how many there are. */
enum number_kind {
    NUMBER_VGPR = 1,
    NUMBER_SGPR,
    NUMBER_AGPR,
    NUMBER_INLINE,
    NUMBER_LITERAL,
    NUMBER_OFFSET,  /* The value of offset:, offset0: or offset1:. */
    NUMBER_FORMULA, /* The rest of the text, from a local label or a name with a relocation on. */
};

struct outlined_number {
    int64_t integer;
    uint16_t reg;
    uint8_t count;
    uint8_t kind;       /* enum number_kind */
    uint8_t start, end; /* Columns in the text. */
};

struct outline {
    char text[LONGEST_OUTLINED + 2];
    unsigned length, number_count;
    struct outlined_number numbers[MOST_NUMBERS];
};

/* A number is taken out only if it would be as valid as any other of its kind, on every target. False if the
 * text is long, has no operands, or has a comment or an unusual character. */
bool outline_draw(struct span text, struct outline *outline);
