/* What the assembly reader needs of a parser beyond parser.h: symbols, and operands that wait for them. */
#pragma once

#include "isa/text/expression.h"

/* An integer operand whose value the linker fills in. */
struct unresolved {
    struct operand *operand;
    const struct link_formula *formula;
    uint32_t statement;
};

struct parser {
    struct program *program;
    struct symbols symbols;
    struct span_map instructions; /* By their text, so that each distinct line is parsed once. */

    struct span_map mnemonics;    /* By every spelling met so far. */
    struct mnemonic_cache *cache; /* Or NULL. */
    struct span seen_name;        /* What parser_sees_mnemonic found last. */
    const struct mnemonic *seen_mnemonic;
    GArray *unresolved; /* struct unresolved, for the statement that was the program's next. */
    bool links_later;   /* Otherwise a name that is not a number is an error. */
};

/* The two halves of parser_instruction. The entry's value is the instruction if the text was seen lately; the
 * caller may set it, until the next recall. */
struct span_entry *parser_recall(struct parser *parser, struct span text);
const struct instruction *parser_parse(struct parser *parser, struct span text, struct parse_error *error);

/* Whether the text starts with a mnemonic that has been met before, and so not with a label or an assignment.
 */
bool parser_sees_mnemonic(struct parser *parser, struct span text);

/* The soft fence whose operands are `operands`, which lie within `text`. */
const struct instruction *parser_fence(struct parser *parser, struct span text, struct span operands,
                                       struct parse_error *error);
