#include "sim/litmus/frame/scanner.h"

#include "base/suggest.h"

static bool is_at(const struct scanner *scanner, const char *text)
{
    const char *at = scanner->at, *end = span_end(scanner->text);
    while (*text && at < end && *at == *text)
        at++, text++;
    return !*text;
}

bool scanner_fail(struct scanner *scanner, struct span culprit, const char *format, ...)
{
    if (scanner->failed)
        return false;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    uint32_t number = span_line_number(scanner->text, culprit.start);
    struct span line = scanner->text.length ? span_numbered_line(scanner->text, number) : scanner->text;
    const char *start = MIN(culprit.start, span_end(line));
    problems_add_at(scanner->problems, scanner->path, number, line,
                    span_between(start, MIN(span_end(culprit), span_end(line))), "%s", message);
    scanner->failed = true;
    return false;
}

static struct span word_at(const struct scanner *scanner)
{
    const char *end = scanner->at;
    while (end < span_end(scanner->text) && (g_ascii_isalnum(*end) || *end == '_'))
        end++;
    return span_between(scanner->at, end);
}

bool scanner_fail_expecting(struct scanner *scanner, const char *what)
{
    char next = scanner_peek(scanner);
    if (!next)
        return scanner_fail(scanner, (struct span){scanner->at, 0}, "expected %s, but the file ends here",
                            what);
    struct span found = word_at(scanner);
    if (found.length == 0)
        found.length =
            MIN((size_t)g_utf8_skip[(guchar)next], (size_t)(span_end(scanner->text) - scanner->at));
    g_autofree char *shown = text_printable(found);
    return scanner_fail(scanner, found, "expected %s, found '%s'", what, shown);
}

bool scanner_fail_unknown(struct scanner *scanner, struct span word, const char *what,
                          const char *const *known)
{
    struct suggestion suggestion = suggestion_for(word);
    for (; *known; known++)
        suggestion_consider(&suggestion, span_of(*known));
    g_autofree char *hint = suggestion_phrase(&suggestion);
    return scanner_fail(scanner, word, "unknown %s '%.*s'%s", what, SPAN_ARGS(word), hint);
}

/* herd's comments nest, and C's do not. */
static void skip_comment(struct scanner *scanner, const char *open, const char *close, bool nests)
{
    struct span opening = {scanner->at, 2};
    scanner->at += 2;
    for (unsigned depth = 1; depth;) {
        if (scanner->at == span_end(scanner->text)) {
            scanner_fail(scanner, opening, "this comment has no closing '%s'", close);
            return;
        }
        bool closes = is_at(scanner, close), opens = nests && is_at(scanner, open);
        depth += opens - closes;
        scanner->at += opens || closes ? 2 : 1;
    }
}

struct span scanner_rest_of_line(struct scanner *scanner)
{
    struct span rest = span_between(scanner->at, span_end(scanner->text)), line = {scanner->at, 0};
    span_next_line(&rest, &line);
    scanner->at = span_end(line);
    return span_trim(line);
}

char scanner_skip(struct scanner *scanner)
{
    while (!scanner->failed && scanner->at < span_end(scanner->text)) {
        char next = *scanner->at;
        if (g_ascii_isspace(next))
            scanner->at++;
        else if (next == '(' && !scanner->in_c_code && is_at(scanner, "(*"))
            skip_comment(scanner, "(*", "*)", true);
        else if (next == '/' && is_at(scanner, "/*"))
            skip_comment(scanner, "/*", "*/", false);
        else if (next == '/' && is_at(scanner, "//"))
            scanner_rest_of_line(scanner);
        else
            return next;
    }
    return '\0';
}

bool scanner_accept(struct scanner *scanner, const char *punctuation)
{
    if (scanner_peek(scanner) != *punctuation || !is_at(scanner, punctuation))
        return false;
    scanner->at += strlen(punctuation);
    return true;
}

bool scanner_expect(struct scanner *scanner, const char *punctuation)
{
    if (scanner_accept(scanner, punctuation))
        return true;
    g_autofree char *quoted = g_strdup_printf("'%s'", punctuation);
    return scanner_fail_expecting(scanner, quoted);
}

struct span scanner_peek_word(struct scanner *scanner)
{
    char next = scanner_peek(scanner);
    return g_ascii_isalpha(next) || next == '_' ? word_at(scanner) : (struct span){scanner->at, 0};
}

struct span scanner_word(struct scanner *scanner)
{
    struct span word = scanner_peek_word(scanner);
    scanner->at = span_end(word);
    return word;
}

bool scanner_accept_word(struct scanner *scanner, const char *word)
{
    if ((scanner_peek(scanner) | ' ') != (*word | ' ') || !span_is(word_at(scanner), word))
        return false;
    scanner->at += strlen(word);
    return true;
}

struct span scanner_name(struct scanner *scanner, const char *what)
{
    struct span word = scanner_word(scanner);
    if (word.length == 0)
        scanner_fail_expecting(scanner, what);
    return word;
}

struct span scanner_token(struct scanner *scanner)
{
    struct span word = word_at(scanner);
    scanner->at = span_end(word);
    return word;
}

int64_t scanner_number(struct scanner *scanner)
{
    bool is_negative = scanner_accept(scanner, "-");
    if (!g_ascii_isdigit(scanner_peek(scanner)))
        return scanner_fail_expecting(scanner, "a number");
    struct span word = scanner_token(scanner);
    size_t length = word.length - (g_ascii_tolower(word.start[word.length - 1]) == 'u');
    uint64_t value;
    if (!span_number((struct span){word.start, length}, UINT64_MAX, &value))
        scanner_fail(scanner, word, "'%.*s' is not a number of at most 64 bits", SPAN_ARGS(word));
    return (int64_t)(is_negative ? -value : value);
}

bool scanner_enter(struct scanner *scanner)
{
    if (++scanner->nesting > MAX_NESTING)
        scanner_fail(scanner, (struct span){scanner->at, 0}, "this is nested more than %d deep", MAX_NESTING);
    return !scanner->failed;
}

void scanner_leave(struct scanner *scanner)
{
    scanner->nesting--;
}
