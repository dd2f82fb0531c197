/* One operand: a register, a constant or a special source, with its signs and bars. */
#pragma once

#include "isa/text/expression.h"

enum { WIDEST_REGISTER = 32, ENCODABLE_VGPRS = 256, GFX9_SGPRS = 102 };

static inline unsigned scalar_alignment(unsigned count)
{
    return count > 2 ? 4 : count;
}

struct parsed_operand {
    struct operand operand;
    struct span spelling;
    const struct expression *formula; /* Of an integer that only the linker can work out. */
};

/* What an operand's meaning depends on. */
struct operand_context {
    const struct target *target;
    struct symbols *symbols;
};

/* Fills in all but the operand's column and access. */
bool operand_parse(struct cursor *cursor, const struct operand_context *context,
                   struct parsed_operand *parsed);

static inline const char *take_small_number(const char *at, const char *end, unsigned *number)
{
    const char *start = at;
    for (*number = 0; at < end && at - start < 3 && (unsigned)(*at - '0') < 10; at++)
        *number = *number * 10 + (*at - '0');
    return at > start && (*start != '0' || at == start + 1) ? at : NULL;
}

/* A short cut for most of what compilers print: v7, s[4:5] or 12, valid on every target, and then a comma or
 * the end. For anything else it returns false and leaves the cursor alone. */
static inline bool operand_take_plain(struct cursor *cursor, struct parsed_operand *parsed)
{
    const char *start = cursor->at, *end = cursor->end;
    bool is_vector = *start == 'v', is_register = is_vector || *start == 's';
    bool is_range = is_register && start + 1 < end && start[1] == '[';
    unsigned first, last;
    const char *at = take_small_number(start + is_register + is_range, end, &first);
    last = first;
    if (at && is_range) {
        at = at < end && *at == ':' ? take_small_number(at + 1, end, &last) : NULL;
        at = at && at < end && *at == ']' ? at + 1 : NULL;
    }
    unsigned count = last - first + 1;
    if (!at || (at < end && *at != ',') || count - 1 >= WIDEST_REGISTER ||
        (is_register &&
         (is_vector ? last >= ENCODABLE_VGPRS : last >= GFX9_SGPRS || first % scalar_alignment(count))))
        return false;
    parsed->operand = is_register
                          ? (struct operand){.reg = first + (is_vector ? REG_VGPR : REG_SGPR), .count = count}
                          : (struct operand){.integer = first, .kind = OPERAND_INTEGER};
    parsed->spelling = span_between(start, at);
    parsed->formula = NULL;
    cursor->at = at;
    return true;
}
