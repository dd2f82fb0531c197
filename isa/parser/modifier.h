/* Reads the words after an instruction's operands. */
#pragma once

#include "isa/parser/expression.h"

/* The modifier of that name, or -1. */
int modifier_named(struct span word);
/* Whether it is written with no value. */
bool modifier_is_flag(enum modifier_id id);
/* Reads the ":value" that follows the name, where the modifier has one. */
bool modifier_parse_value(struct cursor *cursor, struct symbols *symbols, struct modifier *modifier);
/* "; did you mean 'x'?", or an empty string. The caller frees it. */
char *modifier_suggest(struct span typed);
