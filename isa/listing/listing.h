/* What the readers of disassembly listings share. Statements point at the listing's own lines. */
#pragma once

#include "isa/layout.h"
#include "isa/parser/parser.h"
#include "isa/reading.h"

enum { LISTING_MOST_WORDS = 8 };

struct listed_words {
    uint32_t little_endian[LISTING_MOST_WORDS];
    unsigned count;
};

struct listing {
    const struct reading *reading;
    struct program *program;
    struct parser *parser;
    struct code_layout layout;
    unsigned problems_before;

    struct span rest, line_text;
    uint32_t line;
    uint32_t origin;
    uint32_t scope;   /* Counts the symbols that may start a function. */
    uint64_t address; /* Of the next statement. */

    GHashTable *labels; /* From a name to its definitions. */
    GArray *branches;
};

/* `program` is empty, and `parser` is for it. */
struct listing listing_begin(const struct reading *reading, struct program *program, struct parser *parser,
                             GBytes *text);
/* Links the branches. False if the listing had problems. */
bool listing_end(struct listing *listing);

/* Moves to the next line. False at the end, or after too many problems. */
bool listing_next_line(struct listing *listing);
/* Adds a problem for the line, and frees the error's message. */
void listing_report(struct listing *listing, struct parse_error *error);
/* Acts on the line's `wavesim:` comment, if it has one. */
void listing_read_remark(struct listing *listing);

void listing_add_label(struct listing *listing, enum landmark_kind kind, struct span name);
/* A branch goes to `label`, the nearest of that name to where `word` leads; with no label, where `word`
 * leads. */
void listing_add_statement(struct listing *listing, const struct instruction *instruction, uint32_t size,
                           struct span label, uint32_t word);
/* Links the branches so far, and forgets the labels. */
void listing_link(struct listing *listing);

/* Whether `text` starts as the mnemonics of some target do. */
bool looks_like_instruction(struct span text);

/* Returns how many digits `text` starts with. */
size_t listing_read_hexadecimal(struct span text, uint64_t *number);
/* Takes the words of eight hex digits that `text` starts with. */
struct listed_words listing_take_words(struct span *text);
