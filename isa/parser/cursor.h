/* A position in one line of assembly, and the first error met there. */
#pragma once

#include "base/text.h"

struct parse_error {
    struct span culprit; /* Within the text that was parsed. */
    char *message;       /* The caller frees it. */
};

struct cursor {
    const char *at, *end;
    struct parse_error *error;
};

static inline struct cursor cursor_over(struct span text, struct parse_error *error)
{
    *error = (struct parse_error){0};
    return (struct cursor){text.start, span_end(text), error};
}

#define NO_BREAK_SPACE "\xc2\xa0"

extern const bool name_letters[256];

static inline bool is_name_letter(char letter)
{
    return name_letters[(unsigned char)letter];
}

/* Spaces, tabs, no-break spaces and comments that close on the same line. */
void cursor_skip_blanks(struct cursor *cursor);

/* The next letter that is not blank, or 0 at the end. */
static inline char cursor_peek(struct cursor *cursor)
{
    if (cursor->at < cursor->end && (*cursor->at == ' ' || *cursor->at == '\t'))
        cursor->at++;
    if (cursor->at < cursor->end && ((signed char)*cursor->at <= ' ' || *cursor->at == '/'))
        cursor_skip_blanks(cursor);
    return cursor->at < cursor->end ? *cursor->at : '\0';
}

static inline bool cursor_accept(struct cursor *cursor, char letter)
{
    bool found = cursor_peek(cursor) == letter;
    cursor->at += found;
    return found;
}

/* A run of name letters, which may be empty or start with a digit. */
static inline struct span cursor_word(struct cursor *cursor)
{
    cursor_peek(cursor);
    const char *start = cursor->at, *at = start;
    while (at < cursor->end && is_name_letter(*at))
        at++;
    cursor->at = at;
    return span_between(start, at);
}

/* What lies between double quotes, escapes and all; or else a word. */
struct span cursor_name(struct cursor *cursor);
/* The word or letter that comes next, for a complaint about it. */
struct span cursor_upcoming(const struct cursor *cursor);

/* These return false, so that a parser can return their result. The first failure is the one kept. */
G_GNUC_PRINTF(3, 4) bool cursor_fail(struct cursor *cursor, struct span culprit, const char *format, ...);
bool cursor_fail_expecting(struct cursor *cursor, const char *wanted);

bool cursor_expect(struct cursor *cursor, char letter);
