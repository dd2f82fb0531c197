/* Which section the text is in. Statements are kept in the order of the text, so code that another section
 * interrupts is left to the assembler. */
#include "isa/text/reader_state.h"

/* Whether the last instruction or label belongs with what its section has next. */
static bool is_unfinished(const struct text_reader *reader)
{
    const struct program *program = reader->program;
    const GPtrArray *labels = reader->code_labels;
    uint32_t count = program->statement_count;
    return (count > reader->code_section.sized_statements &&
            instruction_falls_through(program->statements[count - 1].instruction)) ||
           (labels->len > reader->code_section.sized_labels &&
            ((const struct symbol *)labels->pdata[labels->len - 1])->value == count);
}

static bool enter(struct text_reader *reader, struct cursor *cursor, struct text_section section)
{
    struct code_section *code = &reader->code_section;
    if (section.kind == SECTION_CODE && section.name.length && !span_equal(section.name, code->name)) {
        code->name = section.name;
        if (!code->interrupted_line && is_unfinished(reader)) {
            code->interrupted_line = reader->line;
            code->interrupted_statement = reader->program->statement_count;
        }
    }
    reader->previous_section = reader->section;
    reader->section = section;
    reader->last_data_label = NULL;
    cursor->at = cursor->end;
    return true;
}

bool directive_read_standard_section(struct text_reader *reader, struct cursor *cursor, int kind)
{
    if (kind == SECTION_CODE && cursor_peek(cursor))
        reader_needs_assembler(reader, reader->line, "a numbered subsection");
    return enter(reader, cursor, (struct text_section){kind, span_of(kind == SECTION_CODE ? ".text" : "")});
}

bool directive_read_section(struct text_reader *reader, struct cursor *cursor, int pushes)
{
    if (pushes && reader->section_depth == SECTION_STACK_LIMIT)
        return cursor_fail(cursor, cursor_upcoming(cursor), "sections are nested more than %d deep",
                           SECTION_STACK_LIMIT);
    if (pushes)
        reader->section_stack[reader->section_depth++] = reader->section;
    struct span name = cursor_name(cursor),
                flags = cursor_accept(cursor, ',') ? cursor_name(cursor) : span_of("");
    if (span_starts_with(name, ".text") || span_starts_with(name, ".hsatext") ||
        memchr(flags.start, 'x', flags.length))
        return enter(reader, cursor, (struct text_section){SECTION_CODE, name});
    if (span_starts_with(name, ".debug_"))
        return enter(reader, cursor, (struct text_section){SECTION_DWARF});
    bool is_loaded = span_starts_with(name, ".rodata") || span_starts_with(name, ".data") ||
                     span_starts_with(name, ".bss") || memchr(flags.start, 'a', flags.length);
    return enter(reader, cursor, (struct text_section){is_loaded ? SECTION_DATA : SECTION_OTHER});
}

bool directive_leave_section(struct text_reader *reader, struct cursor *cursor, int pops)
{
    if (pops && reader->section_depth == 0)
        return cursor_fail(cursor, (struct span){0}, ".popsection without .pushsection");
    return enter(reader, cursor,
                 pops ? reader->section_stack[--reader->section_depth] : reader->previous_section);
}

bool directive_read_size(struct text_reader *reader, struct cursor *cursor, G_GNUC_UNUSED int unused)
{
    if (reader->section.kind == SECTION_CODE) {
        reader->code_section.sized_statements = reader->program->statement_count;
        reader->code_section.sized_labels = reader->code_labels->len;
    }
    cursor->at = cursor->end;
    return true;
}

void sections_check(struct text_reader *reader)
{
    const struct code_section *code = &reader->code_section;
    if (code->interrupted_line && code->interrupted_statement < reader->program->statement_count)
        reader_needs_assembler(reader, code->interrupted_line, "code that another section interrupts");
}
