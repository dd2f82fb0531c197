/* An instruction while it is being parsed, and the step that holds it against its mnemonic's forms. */
#pragma once

#include "isa/parser/forms.h"
#include "isa/parser/operand.h"

/* An image's address list may have 13 items. */
enum { MAX_OPERANDS = 24, MAX_MODIFIERS = 16 };

struct draft {
    const struct mnemonic *mnemonic;
    struct span name;                          /* As written. */
    struct parsed_operand given[MAX_OPERANDS]; /* As written. */
    unsigned given_count, listed_count;
    struct modifier modifiers[MAX_MODIFIERS];
    struct operand
        operands[MAX_OPERANDS + MAX_SLOTS + MAX_HIDDEN]; /* With their roles, and the hidden ones. */
    uint8_t position_of_given[MAX_OPERANDS];             /* In `operands`. */
    struct instruction instruction;                      /* Points at the arrays above. */
};

/* Works out the operands' roles and the rest of `instruction`, or fails through the cursor. */
bool draft_complete(struct draft *draft, const struct target *target, struct cursor *cursor);
