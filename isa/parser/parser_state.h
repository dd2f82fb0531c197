/* What the assembly reader needs of a parser beyond parser.h: symbols, and operands that wait for them. */
#pragma once

#include "isa/parser/expression.h"
#include "isa/parser/recent_lines.h"

/* An integer operand whose value the linker fills in. */
struct unresolved {
    struct operand *operand;
    const struct link_formula *formula;
    uint32_t statement;
};

struct parser {
    struct program *program;
    struct symbols symbols;
    struct recent_lines recent; /* Made by parser_recent_lines. */
    struct span_map shapes;     /* By outline; see shapes.h. */
    struct arena shape_arena;
    bool takes_long_way; /* No shapes are learnt. */

    struct span_map mnemonics;    /* By every spelling met so far. */
    struct mnemonic_cache *cache; /* Or NULL. */
    GArray *unresolved;           /* struct unresolved, for the statement that was the program's next. */
    bool links_later;             /* Otherwise a name that is not a number is an error. */
};

/* The two halves of parser_instruction. The program must have its text by now. */
const struct recent_lines *parser_recent_lines(struct parser *parser);
const struct instruction *parser_parse(struct parser *parser, struct span text, struct parse_error *error);

static inline void parser_defer(struct parser *parser, struct operand *operand,
                                const struct link_formula *formula)
{
    g_array_append_val(parser->unresolved,
                       ((struct unresolved){operand, formula, parser->program->statement_count}));
}

/* The soft fence whose operands are `operands`, which lie within `text`. */
const struct instruction *parser_fence(struct parser *parser, struct span text, struct span operands,
                                       struct parse_error *error);
