/* Words, numbers and punctuation of a litmus file. After its first complaint a scanner reads as if at the end
 * of the file and says no more, so that parsers need not check each step. */
#pragma once

#include "base/problem.h"

enum { MAX_NESTING = 200 };

struct scanner {
    const char *path;
    struct span text;
    const char *at;
    struct problems *problems;
    bool failed;
    bool in_c_code; /* Where "(*" is a dereference, and no comment. */
    unsigned nesting;
};

/* Skips space and comments. Both return the next character, or 0 at the end. */
char scanner_skip(struct scanner *scanner);

static inline char scanner_peek(struct scanner *scanner)
{
    char next = scanner->failed || scanner->at == span_end(scanner->text) ? '\0' : *scanner->at;
    return next > ' ' && next != '(' && next != '/' ? next : scanner_skip(scanner);
}

bool scanner_accept(struct scanner *scanner, const char *punctuation);
bool scanner_expect(struct scanner *scanner, const char *punctuation);

/* Empty if no name comes next. */
struct span scanner_peek_word(struct scanner *scanner);
struct span scanner_word(struct scanner *scanner);
/* Ignores case. */
bool scanner_accept_word(struct scanner *scanner, const char *word);
/* Complains, with `what` as the thing expected, if no name comes next. */
struct span scanner_name(struct scanner *scanner, const char *what);

/* The letters and digits that come next, such as "12u". */
struct span scanner_token(struct scanner *scanner);
/* Decimal or hexadecimal, with an optional sign. */
int64_t scanner_number(struct scanner *scanner);
struct span scanner_rest_of_line(struct scanner *scanner);

/* Call before each level of recursion, and scanner_leave after it. False if that is too deep. */
bool scanner_enter(struct scanner *scanner);
void scanner_leave(struct scanner *scanner);

/* Both return false. */
G_GNUC_PRINTF(3, 4) bool scanner_fail(struct scanner *scanner, struct span culprit, const char *format, ...);
bool scanner_fail_expecting(struct scanner *scanner, const char *what);
/* Complains that `word` is not a `what`, and suggests one of `known`, which ends with NULL. */
bool scanner_fail_unknown(struct scanner *scanner, struct span word, const char *what,
                          const char *const *known);
