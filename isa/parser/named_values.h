/* Immediates that have a syntax of their own: hwreg(...), sendmsg(...), wait counts, export targets. */
#pragma once

#include "isa/parser/expression.h"
#include "isa/waits.h"

struct named_number {
    const char *name;
    int value;
};

/* Takes a name from a list that ends with NULL, after an optional `prefix`. `what` is for the complaint. */
bool named_number_parse(struct cursor *cursor, const struct named_number *names, const char *prefix,
                        const char *what, int64_t *value);

/* Whether `name(...)` is one of these; and its value, with the cursor at the opening parenthesis. */
bool named_value_exists(struct span name);
bool named_value_parse(struct cursor *cursor, struct symbols *symbols, struct span name, int64_t *value);

/* A number, or a list such as "vmcnt(0) & lgkmcnt(1)". */
bool wait_counts_parse(struct cursor *cursor, struct symbols *symbols, const struct wait_field *fields,
                       int64_t *value);
/* The operand of s_delay_alu. */
bool delay_parse(struct cursor *cursor, struct symbols *symbols, int64_t *value);

/* The value of a word such as "mrt0", "attr3.x" or "p10"; -1 if it is none. */
int keyword_value(struct span word);
