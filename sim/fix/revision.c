#include "sim/fix/revision.h"

static bool may_be_padding(const struct statement *statement)
{
    const struct instruction *instruction = statement->instruction;
    return instruction->opcode->stem == STEM_CODE_END ||
           (opcode_is_s_nop(instruction->opcode) && instruction->operands[0].integer == 0);
}

/* For each line of the new text, the old one that it is; 0 for an inserted one. */
static uint32_t *old_lines_of(const GArray *line_is_inserted)
{
    uint32_t *old_lines = g_new0(uint32_t, line_is_inserted->len);
    for (uint32_t line = 1, old = 0; line < line_is_inserted->len; line++)
        old_lines[line] = g_array_index(line_is_inserted, bool, line) ? 0 : ++old;
    return old_lines;
}

static void settle(struct revision *revision, uint32_t original, uint32_t now, uint32_t entry)
{
    revision->own[original] = now;
    revision->entry[original] = entry;
}

/* Padding stands on the line of the instruction before it, and there may be more or less of it now. */
static bool match(struct revision *revision, const uint32_t *old_lines, uint32_t line_count)
{
    const struct program *before = revision->before, *after = revision->after;
    uint32_t added_lines = line_count - 1 - g_array_index(before->sources, struct source, 0).line_starts->len;
    uint32_t original = 0, entry = 0;
    for (uint32_t i = 0; i < after->statement_count; i++) {
        const struct statement *now = &after->statements[i];
        uint32_t line = now->line < line_count ? old_lines[now->line] : now->line - added_lines;
        bool is_new = now->line && !line;
        while (!is_new && original < before->statement_count &&
               may_be_padding(&before->statements[original]) &&
               (!may_be_padding(now) || before->statements[original].line < line))
            settle(revision, original++, i, entry);
        bool is_next =
            original < before->statement_count && before->statements[original].line == line &&
            (!may_be_padding(now) || before->statements[original].instruction->opcode->unit == UNIT_CONTROL);
        if (!is_new && !is_next && !may_be_padding(now))
            return false;
        revision->originals[i] = original;
        revision->is_inserted[i] = is_new || !is_next;
        if (!revision->is_inserted[i]) {
            settle(revision, original++, i, entry);
            entry = i + 1;
        }
    }
    while (original < before->statement_count && may_be_padding(&before->statements[original]))
        settle(revision, original++, after->statement_count, entry);
    settle(revision, before->statement_count, after->statement_count, entry);
    return original == before->statement_count;
}

bool revision_init(struct revision *revision, const struct program *before, const struct program *after,
                   const GArray *line_is_inserted)
{
    *revision = (struct revision){before,
                                  after,
                                  g_new(uint32_t, after->statement_count),
                                  g_new(bool, after->statement_count),
                                  g_new(uint32_t, before->statement_count + 1),
                                  g_new(uint32_t, before->statement_count + 1)};
    g_autofree uint32_t *old_lines = old_lines_of(line_is_inserted);
    return match(revision, old_lines, line_is_inserted->len);
}

void revision_clear(struct revision *revision)
{
    g_clear_pointer(&revision->originals, g_free);
    g_clear_pointer(&revision->is_inserted, g_free);
    g_clear_pointer(&revision->own, g_free);
    g_clear_pointer(&revision->entry, g_free);
}

bool revision_lands_right(const struct revision *revision, uint32_t old_target, uint32_t new_target)
{
    if (old_target == NO_STATEMENT || new_target == NO_STATEMENT)
        return old_target == new_target;
    return new_target >= revision->entry[old_target] && new_target <= revision->own[old_target];
}

uint32_t address_of_statement(const struct program *program, uint32_t statement)
{
    const struct statement *at = &program->statements[MIN(statement, program->statement_count - 1)];
    return at->address + (statement < program->statement_count ? 0 : at->instruction->size);
}

bool statement_may_be_data(const struct program *program, uint32_t statement)
{
    static const char *const directives[] = {".byte", ".short", ".long",  ".int",    ".word",
                                             ".quad", ".octa",  ".float", ".double", ".asci",
                                             ".fill", ".zero",  ".space", NULL};
    uint32_t line = program->statements[statement].line;
    struct span text = line && program->expanded ? program_source_line(program, line).text : span_of("");
    const char *colon = memchr(text.start, ':', text.length);
    return span_starts_with_any(span_trim(text), directives) ||
           (colon && span_starts_with_any(span_trim(span_between(colon + 1, span_end(text))), directives));
}
