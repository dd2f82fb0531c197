#include "sim/fix/attempt.h"

#include "sim/fix/render.h"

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

static bool set_offset(struct plan *plan, uint32_t statement, int32_t offset)
{
    struct plan_entry *entry = plan_entry_at(plan, statement);
    entry->has_offset = true;
    entry->offset = offset;
    return true;
}

/* From the end of one statement of the original to another, as they now lie. */
static int32_t new_distance(const struct revision *revision, uint32_t from, uint32_t to)
{
    return (int32_t)(address_of_statement(revision->after, revision->entry[to]) -
                     revision->after->statements[revision->own[from]].address - CODE_WORD);
}

/* One that is out of range is left, for the proof to refuse. */
static bool correct_branch(const struct revision *revision, struct plan *plan, uint32_t branch)
{
    uint32_t target = plan->program->statements[branch].target;
    if (target == NO_STATEMENT ||
        revision->after->statements[revision->own[branch]].target == revision->entry[target] ||
        !numeric_offset_of(plan, branch).length)
        return false;
    int32_t offset = new_distance(revision, branch, target) / CODE_WORD;
    return offset == (int16_t)offset && set_offset(plan, branch, offset);
}

/* Disassembled code names an instruction by adding a number to the PC, directly after reading that. */
static bool correct_addend(const struct revision *revision, struct plan *plan, uint32_t sum)
{
    const struct statement *reading = &plan->program->statements[sum - 1];
    const struct instruction *old = reading[1].instruction;
    enum stem stem = old->opcode->stem;
    if (old->opcode->unit != UNIT_SALU || (stem != STEM_ADD && stem != STEM_SUB) ||
        old->operands[1].kind != OPERAND_REGISTER ||
        old->operands[1].reg != reading->instruction->operands[0].reg ||
        old->operands[2].kind != OPERAND_INTEGER || !numeric_offset_of(plan, sum).length)
        return false;
    int32_t sign = stem == STEM_SUB ? -1 : 1;
    uint32_t target = program_statement_at(
        plan->program, reading->address + CODE_WORD + (uint32_t)sign * (uint32_t)old->operands[2].integer);
    if (target == NO_STATEMENT || statement_may_be_data(plan->program, target))
        return false;
    int32_t addend = sign * new_distance(revision, sum - 1, target);
    return addend !=
               (int32_t)revision->after->statements[revision->own[sum]].instruction->operands[2].integer &&
           set_offset(plan, sum, addend);
}

/* Returns whether any had to change. */
static bool correct_offsets(const struct revision *revision, struct plan *plan)
{
    const struct statement *old = plan->program->statements;
    bool changed = false;
    for (uint32_t i = 0; i < plan->program->statement_count; i++)
        if (action_has_target(old[i].instruction->opcode->action))
            changed |= correct_branch(revision, plan, i);
        else if (i > 0 && old[i - 1].instruction->opcode->action == ACTION_GET_PC)
            changed |= correct_addend(revision, plan, i);
    return changed;
}

bool attempt_make(struct attempt *attempt, struct plan *plan, const struct fix_request *request,
                  struct problems *problems)
{
    /* An addend that outgrows an inline constant moves what follows it, so one correction may not do. */
    enum { MOST_CORRECTIONS = 3 };
    bool is_read = render_and_read(attempt, plan, request, problems);
    for (unsigned i = 0; i < MOST_CORRECTIONS && is_read && correct_offsets(&attempt->revision, plan); i++)
        is_read = render_and_read(attempt, plan, request, problems);
    return is_read;
}
