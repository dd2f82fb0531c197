#include "isa/text/named_target.h"

#include "isa/text/comments.h"

/* The first line that names a target, among those that hold the letter. */
static bool find_target_line(struct span text, char letter, struct cursor *cursor)
{
    struct span rest = text;
    for (const char *at; (at = memchr(rest.start, letter, rest.length));) {
        rest = span_between(at + 1, span_end(text));
        if (at == text.start || g_ascii_tolower(at[-1]) != 'd')
            continue;
        struct span line = span_line_around(text, at);
        rest = span_between(span_end(line), span_end(text));
        *cursor = (struct cursor){line.start, span_end(line), NULL};
        struct span name = cursor_word(cursor);
        if (span_is(name, ".amdgcn_target") || span_is(name, ".amd_amdgpu_isa"))
            return true;
    }
    return false;
}

/* The target has to be known before the first instruction, and some compilers name it last or never. Both
 * directives hold "dg", and few instructions have a g, so that is much quicker to look for than lines. */
struct span assembly_next_target(struct span *rest)
{
    struct cursor cursor;
    if (!find_target_line(*rest, 'g', &cursor) && !find_target_line(*rest, 'G', &cursor))
        return (struct span){0};
    *rest = span_between(cursor.end, span_end(*rest));
    return cursor_peek(&cursor) == '"'
               ? cursor_name(&cursor)
               : span_trim(line_split(span_between(cursor.at, cursor.end), &(bool){false}).code);
}

const struct target *assembly_named_target(struct span text)
{
    struct span name = assembly_next_target(&text);
    return name.start ? target_find(name) : NULL;
}
