#include "sim/litmus/edit/change.h"

static const char *find_word(struct span text, const char *word)
{
    for (const char *at = text.start; at < span_end(text); at++)
        if (span_starts_with(span_between(at, span_end(text)), word))
            return at;
    return NULL;
}

struct site_text {
    struct span line, instruction;
    const char *start; /* Of the instruction, or of the comment that holds it. */
};

/* Equal instructions share their text, so a statement's own has to be looked for on its line. */
static struct site_text locate(const struct litmus_test *test, const struct edit *edit)
{
    struct span line = program_source_line(test->threads[edit->thread].program, edit->statement->line).text;
    struct span text = instruction_text(edit->statement->instruction);
    if (text.start < line.start || text.start >= span_end(line))
        text.start = memmem(line.start, line.length, text.start, text.length);
    struct site_text site = {line, text, text.start};
    if (span_starts_with(text, "fence")) {
        site.start = find_word(line, "wavesim");
        while (site.start > line.start && strchr(";/# \t", site.start[-1]))
            site.start--;
        while (g_ascii_isspace(*site.start))
            site.start++;
    }
    return site;
}

static void write_scope(enum scope scope, GString *out)
{
    if (scope != SCOPE_CU)
        g_string_append_printf(out, " scope:%s", scope_name(scope));
}

static void write_rescoped(struct span instruction, enum scope scope, GString *out)
{
    const char *end = span_end(instruction), *old = find_word(instruction, "scope:"), *rest = old;
    if (old) {
        for (rest += strlen("scope:"); rest < end && g_ascii_isspace(*rest);)
            rest++;
        while (rest < end && !g_ascii_isspace(*rest))
            rest++;
    }
    struct span before = span_trim(span_between(instruction.start, old ? old : end));
    g_string_append_len(out, before.start, (gssize)before.length);
    write_scope(scope, out);
    if (old)
        g_string_append_len(out, rest, end - rest);
}

void edit_write_instruction(const struct edit *edit, struct span old, GString *out)
{
    write_rescoped(edit->kind == EDIT_INSERT ? span_of(edit->instruction) : old, edit->scope, out);
}

static void write_insertion(const struct edit *edit, struct site_text site, struct span whole, GString *out)
{
    struct span indent = span_between(site.line.start, span_trim(site.line).start);
    bool has_crlf = span_end(site.line) < span_end(whole) && *span_end(site.line) == '\r';
    /* The instruction before a comment keeps the line to itself. */
    if (site.start != site.instruction.start && site.start != span_end(indent))
        g_string_append_printf(out, "%s%.*s", has_crlf ? "\r\n" : "\n", SPAN_ARGS(indent));
    edit_write_instruction(edit, site.instruction, out);
    g_string_append_printf(out, "%s%.*s", has_crlf ? "\r\n" : "\n", SPAN_ARGS(indent));
}

static bool has_text_for(const struct program *program, const GArray *edits)
{
    bool has_text = program->is_editable && !program->expanded && program->sources->len == 1;
    for (unsigned i = 0; i < edits->len && has_text; i++) {
        const struct statement *statement = edit_at(edits, i)->statement;
        struct span line = program_source_line(program, statement->line).text,
                    text = instruction_text(statement->instruction);
        has_text = !edit_at(edits, i)->is_applied || memmem(line.start, line.length, text.start, text.length);
    }
    return has_text;
}

GBytes *edits_apply(const struct litmus_test *test, const GArray *edits)
{
    if (test->launch && !has_text_for(test->launch->launch.program, edits))
        return NULL;
    struct span whole =
        text_of(test->launch ? g_array_index(test->launch->launch.program->sources, struct source, 0).text
                             : test->text);
    GString *out = g_string_sized_new(whole.length);
    const char *copied = whole.start;
    for (unsigned i = 0; i < edits->len; i++) {
        const struct edit *edit = edit_at(edits, i);
        if (!edit->is_applied)
            continue;
        struct site_text site = locate(test, edit);
        if (site.start < copied) /* An edit to an instruction that an earlier one removed. */
            continue;
        g_string_append_len(out, copied, site.start - copied);
        copied = edit->kind == EDIT_INSERT ? site.start : span_end(site.instruction);
        if (edit->kind == EDIT_INSERT)
            write_insertion(edit, site, whole, out);
        else if (edit->kind == EDIT_RESCOPE)
            write_rescoped(site.instruction, edit->scope, out);
    }
    return g_string_free_to_bytes(g_string_append_len(out, copied, span_end(whole) - copied));
}

bool statement_has_scope(const struct statement *statement)
{
    const struct opcode *opcode = statement->instruction->opcode;
    bool is_access = opcode->action >= ACTION_LOAD && opcode->action <= ACTION_ATOMIC;
    bool is_cache_operation =
        opcode->action >= ACTION_INVALIDATE && opcode->action <= ACTION_WRITE_BACK_INVALIDATE;
    return unit_is_vmem(opcode->unit) ? is_access || is_cache_operation
                                      : opcode->unit == UNIT_SMEM && is_access;
}

void edit_write_place(const struct litmus_test *test, const struct edit *edit, GString *out)
{
    g_autofree char *text = text_printable(instruction_text(edit->statement->instruction));
    if (!test->launch)
        g_string_append_printf(out, "P%u, ", edit->thread);
    litmus_write_place(test, edit->thread, edit->statement, out);
    litmus_write_source_line(test, edit_index(test, edit), ", from ", out);
    g_string_append_printf(out, ": `%s`", text);
}
