#include "isa/text/comments.h"

#include "base/suggest.h"
#include "isa/parser/parser_state.h"

/* Where the line's last comment starts, or its end. Comments that close on the line are left to the cursor.
 */
static const char *find_comment(struct span line, bool *in_comment)
{
    static const bool is_special[256] = {[';'] = true, ['/'] = true, ['"'] = true};
    const char *end = span_end(line), *semicolon = memchr(line.start, ';', line.length);
    size_t before = semicolon ? (size_t)(semicolon - line.start) : line.length;
    if (!memchr(line.start, '/', before) && !(semicolon && memchr(line.start, '"', before)))
        return line.start + before;
    for (const char *at = line.start; at < end; at++) {
        if (!is_special[(unsigned char)*at])
            continue;
        if (*at == '"') {
            struct cursor string = {at, end, NULL};
            cursor_name(&string);
            at = string.at - 1;
        } else if (*at == ';' || (at + 1 < end && at[1] == '/')) {
            return at;
        } else if (at + 1 < end && at[1] == '*') {
            const char *close = span_find(span_between(at + 2, end), "*/");
            if (!close) {
                *in_comment = true;
                return at;
            }
            at = close + 1;
        }
    }
    return end;
}

struct split_line line_split(struct span line, bool *in_comment)
{
    struct cursor cursor = {line.start, span_end(line), NULL};
    if (*in_comment) {
        const char *close = span_find(line, "*/");
        *in_comment = !close;
        cursor.at = close ? close + 2 : cursor.end;
    }
    const char *comment = cursor_peek(&cursor) == '#'
                              ? cursor.at
                              : find_comment(span_between(cursor.at, cursor.end), in_comment);
    return (struct split_line){span_between(cursor.at, comment), span_between(comment, cursor.end)};
}

/* The assembler takes these for comments, and so would take in code that was meant to be left out. */
static bool refuse_preprocessor(struct cursor *cursor)
{
    struct cursor ahead = {cursor->at + 1, cursor->end, NULL};
    struct span word = cursor_word(&ahead);
    return word.start != cursor->at + 1 || !IS_ONE_OF(word, "if", "ifdef", "ifndef", "define", "include") ||
           cursor_fail(cursor, word,
                       "this file is for the C preprocessor; give wavesim the output of 'cpp -P'");
}

static bool read_allowance(struct program *program, struct cursor *cursor, uint32_t line)
{
    cursor_peek(cursor);
    const char *start = cursor->at;
    while (cursor->at < cursor->end && (g_ascii_isalnum(*cursor->at) || *cursor->at == '-'))
        cursor->at++;
    if (cursor->at == start)
        return cursor_fail_expecting(cursor, "the name of a rule");
    struct span reason = span_trim(span_between(cursor->at, cursor->end));
    struct allowance allowance = {line, arena_string(&program->arena, start, cursor->at - start),
                                  arena_string(&program->arena, reason.start, reason.length)};
    g_array_append_val(program->allowances, allowance);
    return true;
}

bool remark_read(struct parser *parser, struct cursor *cursor, uint32_t line,
                 const struct instruction **fence)
{
    *fence = NULL;
    if (cursor->at < cursor->end && *cursor->at == '#' && !refuse_preprocessor(cursor))
        return false;
    while (cursor->at < cursor->end && (*cursor->at == ';' || *cursor->at == '/' || *cursor->at == '#'))
        cursor->at++;
    if ((cursor_peek(cursor) | ' ') != 'w' || !span_is(cursor_word(cursor), REMARK_PREFIX) ||
        !cursor_accept(cursor, ':'))
        return true;
    struct span verb = cursor_word(cursor);
    if (span_is(verb, "allow"))
        return read_allowance(parser->program, cursor, line);
    if (span_is(verb, "fence")) {
        *fence = parser_fence(parser, span_trim(span_between(verb.start, cursor->end)),
                              span_between(cursor->at, cursor->end), cursor->error);
        return *fence != NULL;
    }
    struct suggestion suggestion = suggestion_for(verb);
    suggestion_consider(&suggestion, span_of("allow"));
    suggestion_consider(&suggestion, span_of("fence"));
    g_autofree char *hint = suggestion_phrase(&suggestion);
    return !*hint || cursor_fail(cursor, verb, "unknown word '%.*s'%s", SPAN_ARGS(verb), hint);
}

void allowances_bind(struct program *program, uint32_t line)
{
    struct allowance *allowances = (struct allowance *)program->allowances->data;
    for (unsigned i = program->allowances->len; i > 0 && allowances[i - 1].line == 0; i--)
        allowances[i - 1].line = line;
}
