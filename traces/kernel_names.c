#include "traces/kernel_names.h"

enum { HEAD = 48, TAIL = 21, LONGEST = HEAD + 3 + TAIL };

/* A demangled name without the "void" that every kernel returns, and without its parameters. */
static struct span without_signature(const char *name)
{
    struct span rest = span_of(name + (g_str_has_prefix(name, "void ") ? strlen("void ") : 0));
    int depth = 0;
    for (size_t i = rest.length; i-- > 1 && span_end(rest)[-1] == ')';) {
        depth += (rest.start[i] == ')') - (rest.start[i] == '(');
        if (depth == 0)
            return (struct span){rest.start, i};
    }
    return rest;
}

char *kernel_name_shortened(const char *name)
{
    if (strlen(name) <= LONGEST)
        return g_strdup(name);
    struct span rest = without_signature(name);
    if (g_utf8_strlen(rest.start, (gssize)rest.length) <= LONGEST)
        return g_strndup(rest.start, rest.length);
    struct span head = span_between(rest.start, g_utf8_offset_to_pointer(rest.start, HEAD));
    struct span tail = span_between(g_utf8_offset_to_pointer(span_end(rest), -TAIL), span_end(rest));
    return g_strdup_printf("%.*s...%.*s", SPAN_ARGS(head), SPAN_ARGS(tail));
}

struct span kernel_name_bare(const char *name)
{
    struct span rest = without_signature(name);
    return (struct span){rest.start, MIN(rest.length, strcspn(rest.start, "<"))};
}

struct span kernel_name_family(const char *name)
{
    struct span rest = without_signature(name);
    bool is_demangled = rest.length < strlen(name);
    size_t start = strspn(rest.start, "_"),
           length = start + strcspn(rest.start + start, is_demangled ? "<" : "_");
    return (struct span){rest.start, MIN(rest.length, length)};
}
