#include "sim/litmus/edit/repair_text.h"

#include "sim/litmus/edit/candidates.h"
#include "traces/user_source.h"

/* What in the source would give the edit's instruction, among others. The caller frees it. */
static char *source_change(const struct litmus_test *test, const struct edit *edit,
                           const struct source_language *language)
{
    bool is_local = test->workgroup_count == 1 ||
                    (edit->kind == EDIT_RESCOPE ? edit->scope < SCOPE_DEV
                                                : edit->needs == USES_LDS || edit->scope == SCOPE_SE);
    if (edit->kind == EDIT_RESCOPE)
        return g_strdup_printf("an atomic or fence of the %s's scope at ",
                               language_scope(language, is_local)->name);
    if (edit->needs & (USES_ASYNC | USES_TENSOR))
        return g_strdup_printf("`__builtin_amdgcn_s_wait_%scnt(0)` before ",
                               edit->needs == USES_ASYNC ? "async" : "tensor");
    enum action action = edit->statement->instruction->opcode->action;
    if (action == ACTION_BARRIER_SIGNAL)
        is_local |= edit->inserts_wait;
    bool is_in_clause = clause_hides_line(test->threads[0].program, edit_index(test, edit));
    return g_strdup_printf("`%s` %s ", language_scope(language, is_local)->fence,
                           is_in_clause            ? "after"
                           : action == ACTION_WAIT ? "at"
                                                   : "before");
}

/* Edits that one change of the source would make are told once. */
static void write_source_changes(const struct model *model, const GArray *edits, GString *out)
{
    const struct litmus_test *test = model->test;
    /* Then these are the waits that the compiler has left out. */
    if (test->holds_stores && !(model->switches & SWITCH_ORDERED_CACHE_OPS))
        return;
    g_autoptr(GString) changes = g_string_new(NULL);
    for (unsigned i = 0; i < edits->len; i++) {
        const struct edit *edit = edit_at(edits, i);
        uint32_t statement = edit_index(test, edit);
        const struct source_language *language = edit->is_applied ? litmus_language(test, statement) : NULL;
        if (!language)
            continue;
        g_autofree char *change = source_change(test, edit, language);
        g_autoptr(GString) line = g_string_new(NULL);
        litmus_write_source_line(test, statement, change, line);
        if (!line->len || !statement_is_users_own(test->threads[0].program, statement))
            return;
        if (!strstr(changes->str, g_string_append_c(line, '\n')->str))
            g_string_append_printf(changes, "  %s", line->str);
    }
    if (changes->len)
        g_string_append_printf(out, "In the source, that takes\n%s", changes->str);
}

void repair_write(const struct model *model, const GArray *edits, GString *out)
{
    const struct litmus_test *test = model->test;
    unsigned count = 0;
    for (unsigned i = 0; i < edits->len; i++)
        count += edit_at(edits, i)->is_applied;
    g_string_append_printf(
        out, "Repair: %u %s %s%s\n", count, count == 1 ? "change forbids" : "changes forbid",
        test->launch ? "every fault" : "the outcome", test->is_lowered ? " (lines are those of --emit)" : "");
    for (unsigned i = 0; i < edits->len; i++) {
        const struct edit *edit = edit_at(edits, i);
        if (!edit->is_applied)
            continue;
        if (edit->kind == EDIT_RESCOPE) {
            g_string_append_printf(out, "  widen to scope:%s at ", scope_name(edit->scope));
        } else {
            edit_write_instruction(edit, span_of(""), g_string_append(out, "  insert `"));
            g_string_append(out, "` before ");
        }
        edit_write_place(test, edit, out);
        g_string_append_c(out, '\n');
    }
    write_source_changes(model, edits, out);
}
