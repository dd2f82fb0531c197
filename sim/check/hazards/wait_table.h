/* Every hazard that wait states clear, on every target. */
#pragma once

#include "isa/program.h"
#include "sim/check/hazards/classes.h"

/* What must hold besides the overlap. */
enum wait_condition {
    WHEN_ALWAYS,
    WHEN_CHAINED, /* The two operands are the very same registers, and both instructions take as many passes.
                   */
    WHEN_UNCHAINED,
    WHEN_OTHER_OPCODE,
    WHEN_MATRIX_BETWEEN,  /* A DGEMM or a copy to or from an AGPR stands between the two. */
    WHEN_NO_MFMA_BETWEEN, /* An MFMA holds up the next for longer than a VALU result takes. */
};

enum wait_standing {
    STANDING_AGREED,
    STANDING_DISPUTED, /* Only some of the sources ask for it. */
    STANDING_REPLAY,   /* It matters only with XNACK on. */
};

enum { PASS_COLUMNS = 5, MAX_TARGET_ROWS = 64 };

/* An instruction in one of the classes, and an operand of it that is one of the parts. */
struct wait_side {
    uint64_t classes;
    uint32_t parts;
};

/* If the operands of the two sides overlap, there must be so many slots between the instructions. */
struct wait_row {
    unsigned chips;
    struct wait_side first, second;
    uint8_t slots[PASS_COLUMNS]; /* For a first instruction of up to 2 passes, 4, 8, 16 and 32. */
    const char *source;
    enum wait_condition condition;
    enum slot_kind kind;
    enum wait_standing standing;
};

/* Lists the rows that apply to the program, and returns how many. */
unsigned wait_rows_for(const struct program *program, const struct wait_row *listed[MAX_TARGET_ROWS]);

static inline unsigned wait_row_slots(const struct wait_row *row, unsigned passes)
{
    return row->slots[passes > 2 ? __builtin_ctz(passes) - 1 : 0];
}
