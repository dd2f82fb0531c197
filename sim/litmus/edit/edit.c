#include "sim/litmus/edit/edit.h"

#include "sim/litmus/read/reader.h"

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

static void write_insertion(const struct edit *edit, struct site_text site, struct span whole, GString *out)
{
    struct span indent = span_between(site.line.start, span_trim(site.line).start);
    bool has_crlf = span_end(site.line) < span_end(whole) && *span_end(site.line) == '\r';
    /* The instruction before a comment keeps the line to itself. */
    if (site.start != site.instruction.start && site.start != span_end(indent))
        g_string_append_printf(out, "%s%.*s", has_crlf ? "\r\n" : "\n", SPAN_ARGS(indent));
    g_string_append(out, edit->instruction);
    write_scope(edit->scope, out);
    g_string_append_printf(out, "%s%.*s", has_crlf ? "\r\n" : "\n", SPAN_ARGS(indent));
}

GBytes *edits_apply(const struct litmus_test *test, const GArray *edits)
{
    struct span whole = text_of(test->text);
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

uint64_t trials_effort(const struct litmus_options *options)
{
    enum { EFFORT_PER_STATE = 400 };
    return (uint64_t)EFFORT_PER_STATE * litmus_max_states(options);
}

struct edit_trial trial_run(const struct litmus_test *test, const GArray *edits,
                            const struct litmus_options *options, uint64_t *effort_left)
{
    /* Reading a byte takes about as long as this many units of a search's effort. */
    enum { EFFORT_PER_BYTE = 8 };
    if (*effort_left == 0)
        return (struct edit_trial){0};
    g_autoptr(GBytes) text = edits_apply(test, edits);
    struct problems problems = {0};
    struct edit_trial trial = {litmus_read(test->path, text, options, &problems)};
    problems_clear(&problems);
    if (trial.test)
        trial.exploration = litmus_explore(trial.test, options);
    uint64_t effort = EFFORT_PER_BYTE * g_bytes_get_size(text) + (trial.test ? trial.exploration->effort : 0);
    *effort_left -= MIN(effort, *effort_left);
    return trial;
}

void trial_clear(struct edit_trial *trial)
{
    exploration_free(trial->exploration);
    litmus_test_free(trial->test);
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

void edit_write_place(const struct edit *edit, GString *out)
{
    g_autofree char *text = text_printable(instruction_text(edit->statement->instruction));
    g_string_append_printf(out, "P%u, line %u: `%s`", edit->thread, edit->statement->line, text);
}
