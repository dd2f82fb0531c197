/* Each target's mnemonics, and the operands that they take.
 *
 * The generated table spells a mnemonic's forms as OPERANDS;READS;WRITES, joined by '|'. An operand is '=' if
 * it is written or '+' if it is read as well; then what it accepts: [v]GPR, [s]GPR, [a]GPR, [c]onstant, [o]ff
 * or lane [m]ask; then its width in registers, 0 for any. READS and WRITES are the hidden registers: [e]xec,
 * [v]cc, [s]cc and [m]0. */
#pragma once

#include "base/arena.h"
#include "isa/instruction.h"
#include "isa/target.h"

enum accepts {
    ACCEPTS_VGPR = 1 << 0,
    ACCEPTS_SGPR = 1 << 1,
    ACCEPTS_AGPR = 1 << 2,
    ACCEPTS_CONSTANT = 1 << 3,
    ACCEPTS_OFF = 1 << 4,
    ACCEPTS_MASK = 1 << 5,
};

enum { LONGEST_MNEMONIC = 63, MAX_SLOTS = 8, MAX_HIDDEN = 4 };

struct slot {
    uint8_t accepts, width;
    uint8_t access; /* OPERAND_READ and OPERAND_WRITTEN */
};

struct form {
    uint8_t slot_count, mask_count, hidden_count;
    uint8_t hidden_scalar_access; /* To registers other than EXEC. */
    struct slot slots[MAX_SLOTS];
    struct operand hidden[MAX_HIDDEN];
};

struct mnemonic {
    struct opcode opcode;
    unsigned form_count;
    struct form *forms;
};

/* In lower case, with no encoding suffix. The caller frees it. */
char *mnemonic_plain_name(struct span typed);
/* The set of targets that take a plain name; and of those, the ones whose own spelling it is. */
uint64_t mnemonic_targets(const char *name, uint64_t *native);
/* The target's own spelling of a lower-case name with no encoding suffix; NULL if it has no such instruction.
 */
const char *mnemonic_resolve(const struct target *target, const char *name);
/* `name` comes from mnemonic_resolve. */
struct mnemonic *mnemonic_load(const struct target *target, const char *name, struct arena *arena);
/* Why mnemonic_resolve refused `name`, with a suggestion. The caller frees it. */
char *mnemonic_complaint(const struct target *target, const char *name);
