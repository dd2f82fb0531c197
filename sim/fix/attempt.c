#include "sim/fix/attempt.h"

#include "sim/check/flow/blocks.h"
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
    input_read_bytes(request->path, text, request->input, keep_first, &program, problems);
    return program;
}

void attempt_clear(struct attempt *attempt)
{
    edits_clear(&attempt->edits);
    g_clear_pointer(&attempt->text, g_bytes_unref);
    g_clear_pointer(&attempt->program, program_free);
    g_clear_pointer(&attempt->originals, g_free);
    g_clear_pointer(&attempt->is_inserted, g_free);
}

static bool refuse(const struct program *program, uint32_t statement, struct problems *problems,
                   const char *why)
{
    struct source_line line = program_source_line(program, program->statements[statement].line);
    problems_add_at(problems, line.source->path, line.number, line.text, (struct span){0},
                    "nothing was changed: %s", why);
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
    g_autoptr(GArray) line_is_inserted = g_array_new(FALSE, TRUE, sizeof(bool));
    attempt->text = edits_text(&attempt->edits, line_is_inserted);
    const struct program *program = attempt->program = fix_read(request, attempt->text, problems);
    if (!program)
        return false;

    attempt->originals = g_new(uint32_t, program->statement_count);
    attempt->is_inserted = g_new(bool, program->statement_count);
    uint32_t original = 0;
    for (uint32_t i = 0; i < program->statement_count; i++) {
        uint32_t line = program->statements[i].line;
        attempt->is_inserted[i] = line < line_is_inserted->len && g_array_index(line_is_inserted, bool, line);
        attempt->originals[i] = original;
        original += !attempt->is_inserted[i];
    }
    if (original != plan->program->statement_count)
        problems_add(problems, request->path,
                     "nothing was changed: with waits added, the file assembles to other instructions");
    return original == plan->program->statement_count;
}

/* By original statement: where it is now, and where a branch to it should land. That is on any code inserted
 * before it; what was inserted after its predecessor is harmless to pass through. */
struct places {
    uint32_t *own, *entry;
};

static struct places places_of(const struct attempt *attempt, const struct plan *plan)
{
    uint32_t count = plan->program->statement_count;
    struct places places = {g_new(uint32_t, count), g_new(uint32_t, count)};
    for (uint32_t i = 0, entry = 0; i < attempt->program->statement_count; i++)
        if (!attempt->is_inserted[i]) {
            places.own[attempt->originals[i]] = i;
            places.entry[attempt->originals[i]] = entry;
            entry = i + 1;
        }
    return places;
}

/* Returns whether any offset had to change. */
static bool correct_offsets(const struct attempt *attempt, struct plan *plan, const struct places *places)
{
    const struct statement *now = attempt->program->statements;
    bool changed = false;
    for (uint32_t i = 0; i < plan->program->statement_count; i++) {
        const struct statement *old = &plan->program->statements[i];
        if (!action_has_target(old->instruction->opcode->action) ||
            old->target >= plan->program->statement_count ||
            now[places->own[i]].target == places->entry[old->target] || !numeric_offset_of(plan, i).length)
            continue;
        struct plan_entry *entry = plan_entry_at(plan, i);
        entry->has_offset = changed = true;
        entry->offset =
            (int32_t)(now[places->entry[old->target]].address - now[places->own[i]].address - WORD) / WORD;
    }
    return changed;
}

static bool lands_right(const struct places *places, uint32_t old_target, uint32_t new_target)
{
    if (old_target == NO_STATEMENT || new_target == NO_STATEMENT)
        return old_target == new_target;
    return new_target >= places->entry[old_target] && new_target <= places->own[old_target];
}

static uint32_t target_of(const struct blocks *blocks, uint32_t statement)
{
    uint32_t target = blocks->all[block_of(blocks, statement)].target;
    return target == NO_BLOCK ? NO_STATEMENT : blocks->all[target].first;
}

/* The first original statement whose transfer or code address has gone astray, or NO_STATEMENT. */
static uint32_t first_astray(const struct attempt *attempt, const struct plan *plan,
                             const struct places *places)
{
    const struct blocks *old = plan->blocks;
    struct blocks *now = blocks_new(attempt->program);
    uint32_t astray = NO_STATEMENT;
    for (uint32_t i = 0; i < old->count && astray == NO_STATEMENT; i++) {
        uint32_t last = old->all[i].end - 1;
        if (action_transfers_control(block_exit(old, i)->opcode->action) &&
            !lands_right(places, target_of(old, last), target_of(now, places->own[last])))
            astray = last;
    }
    for (unsigned i = 0; i < old->pointers->len && astray == NO_STATEMENT; i++) {
        const struct code_pointer *pointer = &g_array_index(old->pointers, struct code_pointer, i);
        if (i >= now->pointers->len ||
            !lands_right(places, pointer->target,
                         g_array_index(now->pointers, struct code_pointer, i).target))
            astray = pointer->statement;
    }
    blocks_free(now);
    return astray;
}

bool attempt_make(struct attempt *attempt, struct plan *plan, const struct fix_request *request,
                  struct problems *problems)
{
    if (!render_and_read(attempt, plan, request, problems))
        return false;
    struct places places = places_of(attempt, plan);
    bool is_read =
        !correct_offsets(attempt, plan, &places) || render_and_read(attempt, plan, request, problems);
    uint32_t astray = is_read ? first_astray(attempt, plan, &places) : NO_STATEMENT;
    g_free(places.own);
    g_free(places.entry);
    if (astray != NO_STATEMENT)
        return refuse(plan->program, astray, problems,
                      "with waits added, this distance in the code would be wrong; write it with a label");
    return is_read;
}
