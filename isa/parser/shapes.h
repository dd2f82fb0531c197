/* The parser's shortcut: an instruction with the outline of an earlier one is a copy of that with other
 * numbers. It knows no grammar. An outline is learnt only if the parser put each of its numbers, unchanged,
 * in an operand or modifier of its own. */
#pragma once

#include "isa/parser/parser_state.h"

/* NULL if no instruction of that outline has been learnt. The text may be any line that starts with a letter.
 */
const struct instruction *shapes_parse(struct parser *parser, struct span text);

/* `instruction` has just been parsed, and looked up symbols `symbol_uses` times. */
void shapes_learn(struct parser *parser, const struct instruction *instruction, unsigned symbol_uses);
