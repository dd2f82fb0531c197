#include "traces/lds_names.h"

#include "base/search.h"
#include "traces/user_source.h"

/* A load's column is at its variable, and an atomic's at the function that takes it. */
#define NAME_FROM_COLUMN "^(?:\\w+\\s*\\([\\s&(]*)?([A-Za-z_]\\w*)"
/* A store's column is at the operator, after any subscripts and members. */
#define NAME_BEFORE_COLUMN "([A-Za-z_]\\w*)(?:\\s*(\\[(?:[^][]|(?2))*\\])|\\.\\w+)*\\s*$"
/* An array or scalar, or OpenCL's pointer parameter. */
#define DECLARATION                                                                       \
    "\\b(?:__shared__|__local|local)\\b(?:[^;{}=\\n]*?\\b%s\\s*(?:\\[|(?:,[^;(){}]*)?;)|" \
    "[\\w ]*\\* *(?:\\w+ )?%s\\b)"

char *lds_variable_at(const struct program *program, uint32_t statement)
{
    struct origin origin = user_origin(program, statement);
    g_autofree char *path = origin.column ? source_locate(origin.file, program->path) : NULL;
    g_autoptr(GBytes) text = path ? source_read(path) : NULL;
    struct span line = text ? span_numbered_line(text_of(text), origin.line) : (struct span){0};
    if (!text || origin.column > line.length)
        return NULL;
    const char *column = line.start + origin.column - 1;
    g_autofree char *name = g_ascii_isalpha(*column) || *column == '_'
                                ? span_search(span_between(column, span_end(line)), NAME_FROM_COLUMN)
                                : span_search(span_between(line.start, column), NAME_BEFORE_COLUMN);
    g_autofree char *pattern = name ? g_strdup_printf(DECLARATION, name, name) : NULL;
    g_autofree char *declaration = name ? span_search(text_of(text), pattern) : NULL;
    return declaration ? g_steal_pointer(&name) : NULL;
}
