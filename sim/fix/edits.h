/* Changes to the lines of a text, and the text or diff that results. */
#pragma once

#include "isa/program.h"

struct edits {
    const struct source *source;
    GArray *changes; /* Its elements are private. */
    unsigned inserted, rewritten;
};

struct edits edits_new(const struct source *source);
void edits_clear(struct edits *edits);

/* Lines count from 1, and spans lie within the source's text. `code` has one instruction a line. */
void edits_insert_before(struct edits *edits, uint32_t line, const char *at, const char *code);
void edits_insert_after(struct edits *edits, uint32_t line, const char *code);
void edits_replace(struct edits *edits, uint32_t line, struct span old, const char *text);

/* The new text. `is_inserted` gets a bool for each of its lines, from index 1. */
GBytes *edits_text(struct edits *edits, GArray *is_inserted);
/* `stored` is the file as it is, which may start with a byte-order mark. */
GString *edits_diff(struct edits *edits, GBytes *stored);
