#include "sim/fix/attempt.h"

#include "sim/fix/render.h"

enum { WORD = 4 };

static bool keep_first(struct program *program, void *context)
{
    *(struct program **)context = program;
    return false;
}

struct program *fix_read(const struct fix_request *request, GBytes *text, struct problems *problems)
{
    struct program *program = NULL;
    input_read_bytes(request->path, text, request->input, keep_first, &program, problems, NULL);
    return program;
}

void attempt_clear(struct attempt *attempt)
{
    edits_clear(&attempt->edits);
    g_clear_pointer(&attempt->text, g_bytes_unref);
    g_clear_pointer(&attempt->program, program_free);
    g_clear_pointer(&attempt->line_is_inserted, g_array_unref);
    revision_clear(&attempt->revision);
}

bool attempt_compare(const struct attempt *attempt, const struct program *before, const struct program *after,
                     struct revision *revision, struct problems *problems)
{
    bool is_same = revision_init(revision, before, after, attempt->line_is_inserted);
    if (!is_same)
        problems_add(problems, before->path,
                     "nothing was changed: with waits added, the file assembles to other instructions");
    return is_same;
}

bool attempt_refuse_unreadable(const struct attempt *attempt, struct problems *complaints,
                               struct problems *problems)
{
    const struct problem *first = complaints->kept;
    const char *path = attempt->edits.source->path;
    uint32_t line = first->line;
    for (uint32_t i = 1;
         g_str_equal(first->file, path) && i <= first->line && i < attempt->line_is_inserted->len; i++)
        line -= g_array_index(attempt->line_is_inserted, bool, i);
    problems_add_at(problems, first->file, line, span_of(first->excerpt ? first->excerpt : ""),
                    (struct span){0}, "nothing was changed: with waits added, it would not assemble: %s",
                    first->message);
    problems_clear(complaints);
    return false;
}

static bool render_and_read(struct attempt *attempt, const struct plan *plan,
                            const struct fix_request *request, struct problems *problems)
{
    attempt_clear(attempt);
    attempt->edits = edits_new(&g_array_index(plan->program->sources, struct source, 0));
    if (!plan_render(plan, &attempt->edits)) {
        problems_add(
            problems, request->path,
            "nothing was changed: a wait is needed inside a clause whose s_clause comes from a macro");
        return false;
    }
    attempt->line_is_inserted = g_array_new(FALSE, TRUE, sizeof(bool));
    attempt->text = edits_text(&attempt->edits, attempt->line_is_inserted);
    struct problems complaints = {0};
    attempt->program = fix_read(request, attempt->text, &complaints);
    if (!attempt->program || complaints.count)
        return attempt_refuse_unreadable(attempt, &complaints, problems);
    return attempt_compare(attempt, plan->program, attempt->program, &attempt->revision, problems);
}

/* Returns whether any offset had to change. One that is out of range is left, for the proof to refuse. */
static bool correct_offsets(const struct revision *revision, struct plan *plan)
{
    const struct statement *now = revision->after->statements;
    bool changed = false;
    for (uint32_t i = 0; i < plan->program->statement_count; i++) {
        const struct statement *old = &plan->program->statements[i];
        if (!action_has_target(old->instruction->opcode->action) || old->target == NO_STATEMENT ||
            now[revision->own[i]].target == revision->entry[old->target] ||
            !numeric_offset_of(plan, i).length)
            continue;
        int32_t offset = (int32_t)(address_of_statement(revision->after, revision->entry[old->target]) -
                                   now[revision->own[i]].address - WORD) /
                         WORD;
        if (offset != (int16_t)offset)
            continue;
        struct plan_entry *entry = plan_entry_at(plan, i);
        entry->has_offset = changed = true;
        entry->offset = offset;
    }
    return changed;
}

bool attempt_make(struct attempt *attempt, struct plan *plan, const struct fix_request *request,
                  struct problems *problems)
{
    return render_and_read(attempt, plan, request, problems) &&
           (!correct_offsets(&attempt->revision, plan) || render_and_read(attempt, plan, request, problems));
}
