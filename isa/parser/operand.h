/* One operand: a register, a constant or a special source, with its signs and bars. */
#pragma once

#include "isa/parser/expression.h"

enum { WIDEST_REGISTER = 32, ENCODABLE_VGPRS = 256, GFX9_SGPRS = 102 };

static inline unsigned scalar_alignment(unsigned count)
{
    return count > 2 ? 4 : count;
}

struct parsed_operand {
    struct operand operand;
    struct span spelling;
    const struct link_formula *formula; /* Of an integer that only the linker can work out. */
};

/* What an operand's meaning depends on. */
struct operand_context {
    const struct target *target;
    struct symbols *symbols;
};

/* Fills in all but the operand's column and access. */
bool operand_parse(struct cursor *cursor, const struct operand_context *context,
                   struct parsed_operand *parsed);
