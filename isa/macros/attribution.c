#include "isa/macros/attribution.h"

#include "isa/macros/marked_text.h"

struct attribution {
    struct program *program;
    const struct source_lines *source;
    const struct marker *next, *end;
    uint32_t line, macro_line; /* The latest marked outside a macro, and since then inside one. */
    GHashTable *origins;       /* By a macro's line. */
    GHashTable *allowed_lines;
    GArray *statements; /* With the fences. */
};

static const struct macro_line *line_of(const struct attribution *attribution, const struct marker *marker)
{
    const GArray *lines = attribution->source->lines;
    uint64_t index = marker->value - MARKER_BASE;
    return index < lines->len ? &g_array_index(lines, struct macro_line, index) : NULL;
}

static uint32_t origin_in_macro(struct attribution *attribution)
{
    void *key = GUINT_TO_POINTER(attribution->macro_line);
    uint32_t origin = GPOINTER_TO_UINT(g_hash_table_lookup(attribution->origins, key));
    if (origin)
        return origin;
    struct program *program = attribution->program;
    struct source_line line = program_source_line(program, attribution->macro_line);
    uint32_t column = span_trim(line.text).start - line.text.start + 1;
    origin = program_add_origin(program, (struct origin){line.source->path, line.number, column, true});
    g_hash_table_insert(attribution->origins, key, GUINT_TO_POINTER(origin));
    return origin;
}

static void append(struct attribution *attribution, struct statement statement)
{
    statement.line = attribution->line;
    /* An allowance inside a macro is for that instruction alone, not for all that the call lays down. */
    if (g_hash_table_contains(attribution->allowed_lines, GUINT_TO_POINTER(attribution->macro_line)))
        statement.line = attribution->macro_line;
    else if (attribution->macro_line && !statement.origin)
        statement.origin = origin_in_macro(attribution);
    g_array_append_val(attribution->statements, statement);
}

/* Returns where a branch to `address` now lands: on the fences there, unless they come before the label. */
static uint32_t pass_markers(struct attribution *attribution, uint32_t address)
{
    uint32_t landing = attribution->statements->len;
    for (; attribution->next < attribution->end && attribution->next->address <= address;
         attribution->next++) {
        const struct macro_line *line = line_of(attribution, attribution->next);
        if (!line)
            continue;
        attribution->macro_line = line->in_macro ? line->number : 0;
        attribution->line = line->in_macro && attribution->line ? attribution->line : line->number;
        if (line->kind == LINE_FENCE)
            append(attribution, (struct statement){line->fence, address, NO_STATEMENT});
        if (line->kind == LINE_LABEL || attribution->next->address < address)
            landing = attribution->statements->len;
    }
    return landing;
}

static void renumber(struct program *program, const uint32_t *landings)
{
    for (uint32_t i = 0; i < program->statement_count; i++)
        if (program->statements[i].target != NO_STATEMENT)
            program->statements[i].target = landings[program->statements[i].target];
    for (unsigned i = 0; i < program->labels->len; i++) {
        struct label *label = &g_array_index(program->labels, struct label, i);
        label->statement = landings[label->statement];
    }
    for (unsigned i = 0; i < program->functions->len; i++) {
        struct function *function = &g_array_index(program->functions, struct function, i);
        if (function->entry != NO_STATEMENT)
            function->entry = function->entry ? landings[function->entry] : 0;
        function->first = i ? landings[function->first] : 0;
        function->end = i + 1 < program->functions->len ? landings[function->end] : program->statement_count;
    }
}

void attribute_statements(struct program *program, const struct image *image,
                          const struct source_lines *source)
{
    uint32_t count = program->statement_count;
    if (count == 0 || image->markers->len == 0)
        return;
    g_autoptr(GHashTable) origins = g_hash_table_new(NULL, NULL),
                          allowed_lines = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < program->allowances->len; i++)
        g_hash_table_add(allowed_lines,
                         GUINT_TO_POINTER(g_array_index(program->allowances, struct allowance, i).line));
    g_hash_table_remove(allowed_lines, GUINT_TO_POINTER(0));
    const struct marker *markers = (const struct marker *)image->markers->data;
    struct attribution attribution = {program,
                                      source,
                                      markers,
                                      markers + image->markers->len,
                                      .origins = origins,
                                      .allowed_lines = allowed_lines,
                                      .statements =
                                          g_array_sized_new(FALSE, FALSE, sizeof(struct statement), count)};

    g_autofree uint32_t *landings = g_new(uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        landings[i] = pass_markers(&attribution, program->statements[i].address);
        append(&attribution, program->statements[i]);
    }
    const struct statement *last = &program->statements[count - 1];
    landings[count] =
        pass_markers(&attribution, MAX(last->address + last->instruction->size, attribution.end[-1].address));

    g_free(program->statements);
    program->statement_count = program->statement_capacity = attribution.statements->len;
    program->statements = (struct statement *)g_array_free(attribution.statements, FALSE);
    renumber(program, landings);
}
