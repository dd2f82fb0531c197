#include "isa/parser/cursor.h"

const bool name_letters[256] = {
    ['a' ... 'z'] = true, ['A' ... 'Z'] = true, ['0' ... '9'] = true,
    ['_'] = true,         ['.'] = true,         ['$'] = true,
};

void cursor_skip_blanks(struct cursor *cursor)
{
    while (cursor->at < cursor->end) {
        const char *at = cursor->at;
        bool has_pair = cursor->end - at >= 2;
        const char *close =
            has_pair && memcmp(at, "/*", 2) == 0 ? memmem(at + 2, cursor->end - at - 2, "*/", 2) : NULL;
        if (g_ascii_isspace(*at))
            cursor->at++;
        else if (has_pair && memcmp(at, NO_BREAK_SPACE, 2) == 0)
            cursor->at += 2;
        else if (close)
            cursor->at = close + 2;
        else
            return;
    }
}

struct span cursor_name(struct cursor *cursor)
{
    if (!cursor_accept(cursor, '"'))
        return cursor_word(cursor);
    const char *start = cursor->at;
    while (cursor->at < cursor->end && *cursor->at != '"')
        cursor->at += *cursor->at == '\\' && cursor->at + 1 < cursor->end ? 2 : 1;
    struct span name = span_between(start, cursor->at);
    cursor->at += cursor->at < cursor->end;
    return name;
}

struct span cursor_upcoming(const struct cursor *cursor)
{
    struct cursor ahead = *cursor;
    struct span word = cursor_word(&ahead);
    if (word.length == 0 && ahead.at < ahead.end)
        word.length = MIN(g_utf8_skip[(unsigned char)*ahead.at], ahead.end - ahead.at);
    return word;
}

bool cursor_fail(struct cursor *cursor, struct span culprit, const char *format, ...)
{
    if (cursor->error->message)
        return false;
    va_list arguments;
    va_start(arguments, format);
    *cursor->error = (struct parse_error){culprit, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    return false;
}

bool cursor_fail_expecting(struct cursor *cursor, const char *wanted)
{
    struct span found = cursor_upcoming(cursor);
    if (found.length == 0)
        return cursor_fail(cursor, found, "expected %s before the end of the line", wanted);
    return cursor_fail(cursor, found, "expected %s, found '%.*s'", wanted, SPAN_ARGS(found));
}

bool cursor_expect(struct cursor *cursor, char letter)
{
    return cursor_accept(cursor, letter) || cursor_fail_expecting(cursor, (char[]){'\'', letter, '\'', '\0'});
}
