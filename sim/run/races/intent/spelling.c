#include "sim/run/races/intent/spelling.h"

#include "base/search.h"
#include "traces/user_source.h"

enum { MOST_EXPANSIONS = 8 };

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

/* NULL unless the file defines the macro. */
static char *body_of(const char *name, struct span file)
{
    g_autofree char *pattern =
        g_strdup_printf("(?m)^[  \\t]*#[ \\t]*define[ \\t]+%s\\b(?:\\([^)]*\\))?((?:\\\\\\r?\\n|.)*)", name);
    return span_search(file, pattern);
}

/* `code` starts where the line table puts the access: at a call's name, at a load's variable or `*`, or at a
 * store's operator. All that a macro expands to is put at its name, so there the function has to name the
 * very access. */
static enum spelling spelling_at(const char *code, struct span file, const char *access, unsigned expansions)
{
    g_autofree char *name =
        span_search(span_of(code), expansions ? "\\A[\\s\\\\(]*([A-Za-z_]\\w*)" : "\\A([A-Za-z_]\\w*)");
    g_autofree char *body = name && expansions < MOST_EXPANSIONS ? body_of(name, file) : NULL;
    if (body)
        return spelling_at(body, file, access, expansions + 1);
    bool is_call = matches(expansions ? "\\w\\s*\\(" : "^\\w+\\s*\\(", code);
    if (!name || !matches("atomic", name) || !(is_call || expansions))
        return is_call ? SPELT_HIDDEN : SPELT_PLAIN;
    if (matches("atomic_init", name))
        return SPELT_PLAIN;
    return !expansions || matches(access, name) ? SPELT_ATOMIC : SPELT_HIDDEN;
}

enum spelling spelling_of(const struct program *program, uint32_t statement)
{
    const struct opcode *opcode = program->statements[statement].instruction->opcode;
    const struct origin *own = program_origin_of(program, statement);
    struct origin origin = own ? *own : (struct origin){0};
    /* Device libraries have no line tables, and are called where nothing is optimised. */
    const struct function *function = program_function_at(program, statement);
    if (!origin.line && !function->is_kernel && matches("^_Z\\d+atomic_(load|store)", function->name))
        return SPELT_ATOMIC;
    g_autofree char *path =
        origin.line && origin.column && !origin.is_macro ? source_locate(origin.file, program->path) : NULL;
    g_autoptr(GBytes) text = path ? source_read(path) : NULL;
    struct span line = text ? span_numbered_line(text_of(text), origin.line) : (struct span){0};
    if (!text || origin.column > line.length)
        return SPELT_UNKNOWN;
    if (clause_hides_line(program, statement))
        return SPELT_HIDDEN;
    g_autofree char *code = g_strndup(line.start + origin.column - 1, line.length - origin.column + 1);
    return spelling_at(code, text_of(text), opcode->action == ACTION_LOAD ? "load" : "store", 0);
}
