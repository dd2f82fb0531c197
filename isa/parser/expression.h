/* Integer expressions, with the GNU assembler's operators and precedence. */
#pragma once

#include "isa/parser/cursor.h"
#include "isa/parser/symbols.h"
#include "isa/program.h"

enum { EXPRESSION_DEPTH_LIMIT = 256 };

/* What `name@rel32@lo` and its like ask of the linker. */
enum relocation {
    RELOCATION_RELATIVE = 1 << 0,
    RELOCATION_ABSOLUTE = 1 << 1,
    RELOCATION_TABLE = 1 << 2, /* The symbol's slot in the offset table, not the symbol. */
    RELOCATION_LOW = 1 << 3,
    RELOCATION_HIGH = 1 << 4,
};

/* What is left of an expression once its constants are folded. */
struct link_formula {
    int operation;         /* 0 for a leaf. */
    struct symbol *symbol; /* NULL for a constant. */
    struct span spelling;  /* Of the symbol. */
    unsigned relocation;
    unsigned depth;
    int64_t constant;
    const struct link_formula *left, *right;
};

struct expression_value {
    int64_t constant;
    const struct link_formula *formula; /* NULL if the value is the constant. */
};

bool expression_parse(struct cursor *cursor, struct symbols *symbols, struct expression_value *value);
/* Stops before any binary operator, as is needed between the bars of |x|. */
bool expression_parse_term(struct cursor *cursor, struct symbols *symbols, struct expression_value *value);
/* One that must be known now, and lie within the bounds. */
bool expression_constant(struct cursor *cursor, struct symbols *symbols, int64_t least, int64_t most,
                         int64_t *result);

/* False for a division by zero. */
bool operator_apply(int operation, int64_t left, int64_t right, int64_t *result);
