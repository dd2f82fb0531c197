/* Turns the text of one instruction into a `struct instruction`. Every reader ends up here. */
#pragma once

#include "isa/parser/cursor.h"
#include "isa/program.h"

#define SOFT_FENCE_MNEMONIC "S_WAITCNT_FENCE_soft"

struct parser;

/* Instructions are made in the program's arena, for its target. A parser serves one thread. */
struct parser *parser_new(struct program *program);
void parser_free(struct parser *parser);
/* With true, every distinct line is parsed in full; see shapes.h. */
void parser_set_long_way(struct parser *parser, bool takes_long_way);

/* `text` has no label or comment, and must live as long as the program. NULL with `error` set if it is not
 * an instruction of the target. */
const struct instruction *parser_instruction(struct parser *parser, struct span text,
                                             struct parse_error *error);

/* The same, but a branch may name a label, which is left in `label`. Otherwise that is empty. */
const struct instruction *parser_labelled_instruction(struct parser *parser, struct span text,
                                                      struct span *label, struct parse_error *error);

/* An ACTION_UNKNOWN instruction, for a word that could not be decoded. `description` is copied. */
const struct instruction *parser_unknown(struct parser *parser, const char *description);
