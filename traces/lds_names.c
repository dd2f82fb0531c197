#include "traces/lds_names.h"

#include "traces/user_source.h"

/* A load's column is at its variable, and an atomic's at the function that takes it. */
#define NAME_FROM_COLUMN "^(?:\\w+\\s*\\([\\s&(]*)?([A-Za-z_]\\w*)"
/* A store's column is at the operator, after any subscripts and members. */
#define NAME_BEFORE_COLUMN "([A-Za-z_]\\w*)(?:\\s*(\\[(?:[^][]|(?2))*\\])|\\.\\w+)*\\s*$"
/* An array or scalar, or OpenCL's pointer parameter. */
#define DECLARATION                                                                       \
    "\\b(?:__shared__|__local|local)\\b(?:[^;{}=\\n]*?\\b%s\\s*(?:\\[|(?:,[^;(){}]*)?;)|" \
    "[\\w ]*\\* *(?:\\w+ )?%s\\b)"

/* The first group, or the whole match if the pattern has none. NULL if there is no match. */
static char *search(const char *pattern, struct span text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match_full(regex, text.start, (gssize)text.length, 0, 0, &match, NULL)
               ? g_match_info_fetch(match, g_regex_get_capture_count(regex) > 0)
               : NULL;
}

char *lds_variable_at(const struct program *program, uint32_t statement)
{
    struct origin origin = user_origin(program, statement);
    g_autofree char *path = origin.column ? source_locate(origin.file, program->path) : NULL;
    g_autoptr(GBytes) text = path ? source_read(path) : NULL;
    struct span line = text ? source_line_of(text, origin.line) : (struct span){0};
    if (!text || origin.column > line.length)
        return NULL;
    const char *column = line.start + origin.column - 1;
    g_autofree char *name = g_ascii_isalpha(*column) || *column == '_'
                                ? search(NAME_FROM_COLUMN, span_between(column, span_end(line)))
                                : search(NAME_BEFORE_COLUMN, span_between(line.start, column));
    g_autofree char *pattern = name ? g_strdup_printf(DECLARATION, name, name) : NULL;
    g_autofree char *declaration = name ? search(pattern, text_of(text)) : NULL;
    return declaration ? g_steal_pointer(&name) : NULL;
}
