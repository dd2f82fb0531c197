/* Slices of text, and their lines. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Borrowed, and not terminated. */
struct span {
    const char *start;
    size_t length;
};

/* For printf's "%.*s". */
#define SPAN_ARGS(span) (int)(span).length, (span).start

static inline struct span span_of(const char *string)
{
    return (struct span){string, strlen(string)};
}

static inline struct span span_between(const char *start, const char *end)
{
    return (struct span){start, (size_t)(end - start)};
}

static inline const char *span_end(struct span span)
{
    return span.start + span.length;
}

static inline bool span_equal(struct span a, struct span b)
{
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

/* These ignore the case of ASCII letters. */
static inline bool letters_match(char a, char b)
{
    return a == b || ((a ^ b) == ' ' && g_ascii_isalpha(a));
}

static inline size_t span_shared_length(struct span span, const char *word)
{
    size_t i = 0;
    while (i < span.length && word[i] && letters_match(span.start[i], word[i]))
        i++;
    return i;
}

static inline bool span_starts_with(struct span span, const char *prefix)
{
    return !prefix[span_shared_length(span, prefix)];
}

static inline bool span_is(struct span span, const char *word)
{
    size_t shared = span_shared_length(span, word);
    return shared == span.length && !word[shared];
}

/* Takes the ":12" off the end of a place such as "k.cl:12". */
bool span_take_last_number(struct span *text, uint32_t *number);

/* The lists end with NULL. */
bool span_is_any(struct span span, const char *const *words);
bool span_ends_with_any(struct span span, const char *const *suffixes);
bool span_starts_with_any(struct span span, const char *const *prefixes);

#define IS_ONE_OF(span, ...) span_is_any((span), (const char *const[]){__VA_ARGS__, NULL})
#define HAS_SUFFIX(path, ...) span_ends_with_any(span_of(path), (const char *const[]){__VA_ARGS__, NULL})

static inline struct span span_trim(struct span span)
{
    const char *start = span.start, *end = span_end(span);
    while (start < end && g_ascii_isspace(*start))
        start++;
    while (start < end && g_ascii_isspace(end[-1]))
        end--;
    return span_between(start, end);
}

/* `digit` is a hexadecimal one. GLib's takes two calls. */
static inline unsigned digit_value(char digit)
{
    return (digit & 15) + (digit >> 6) * 9;
}

/* Whether the span is a number of at most `most`, in decimal or after "0x" in hexadecimal. GLib's parser will
 * not do: it fails on the `errno` that its own first-use lock leaves when threads meet there. */
bool span_number(struct span span, uint64_t most, uint64_t *number);

/* Takes the next line, without its LF, CRLF or CR, off the front of `rest`. False at the end. */
bool span_next_line(struct span *rest, struct span *line);

/* The uint32_t offset of each line that span_next_line would give. */
GArray *text_line_starts(struct span text);

/* A noun's ending. */
static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

struct digits {
    char text[sizeof "4294967295"];
};

/* In decimal, for where a profile shows printf. */
struct digits digits_of(uint32_t number);

/* The line of `text` that `at` points into, without its ending. */
struct span span_line_around(struct span text, const char *at);
/* Its number, from 1. */
uint32_t span_line_number(struct span text, const char *at);
/* The line of that number. It has no start if there is none. */
struct span span_numbered_line(struct span text, uint32_t number);

/* Where `word` first occurs, in exactly that case; or NULL. */
static inline const char *span_find(struct span text, const char *word)
{
    /* memmem is slow to start, and most lines lack even the first letter. */
    const char *first = *word ? memchr(text.start, *word, text.length) : text.start;
    return first ? memmem(first, span_end(text) - first, word, strlen(word)) : NULL;
}

struct span text_of(GBytes *bytes);

/* A valid UTF-8 copy in which control characters, tabs apart, are replaced: safe for a terminal or JSON. */
char *text_printable(struct span span);
