#include "sim/litmus/edit/kernel_edits.h"

#include "isa/parser/parser.h"
#include "sim/lower/expand.h"

/* The statement with the edit's instruction in it. */
static struct statement edited_statement(struct program *program, struct parser *parser,
                                         const struct edit *edit)
{
    g_autoptr(GString) text = g_string_new(edit->kind == EDIT_REMOVE ? "s_nop 0" : NULL);
    if (edit->kind != EDIT_REMOVE)
        edit_write_instruction(edit, instruction_text(edit->statement->instruction), text);
    struct statement statement = *edit->statement;
    statement.instruction = parser_instruction(
        parser, span_of(arena_string(&program->arena, text->str, text->len)), &(struct parse_error){0});
    /* Symbols in the text may have no meaning here. The edit then does nothing. */
    if (!statement.instruction)
        return *edit->statement;
    /* The text does not tell which banks its registers are in. */
    if (edit->kind == EDIT_RESCOPE && program->banks) {
        struct instruction *banked = arena_copy(&program->arena, statement.instruction, sizeof *banked);
        banked->operands = edit->statement->instruction->operands;
        banked->id = program->instruction_count++;
        statement.instruction = banked;
    }
    return statement;
}

/* What is inserted before a statement has its setting. */
static const struct bank_setting *moved_banks(struct program *program, const struct program *old,
                                              const uint32_t *moved_to)
{
    struct bank_setting *banks =
        ARENA_NEW(&program->arena, struct bank_setting, program->statement_count + 1);
    for (uint32_t i = 0; i < old->statement_count; i++)
        for (uint32_t moved = moved_to[i]; moved < moved_to[i + 1]; moved++)
            banks[moved] = old->banks[i];
    return banks;
}

struct edited_kernel *edited_kernel_new(const struct prepared_launch *original, const GArray *edits)
{
    const struct program *old = original->launch.program;
    program_origin_of(old, 0); /* Line tables are read late, and only into the original. */
    struct edited_kernel *kernel = g_new(struct edited_kernel, 1);
    *kernel = (struct edited_kernel){*old, *original};
    struct program *program = &kernel->program;
    program->arena = (struct arena){0};
    program->functions = g_array_copy(old->functions);
    program->labels = g_array_copy(old->labels);
    program->statements = g_new(struct statement, old->statement_count + edits->len);
    program->statement_count = 0;
    kernel->is_inserted = ARENA_NEW(&program->arena, bool, old->statement_count + edits->len);
    struct parser *parser = parser_new(program);
    g_autofree uint32_t *moved_to = g_new(uint32_t, old->statement_count + 1);
    unsigned next = 0;
    for (uint32_t i = 0; i < old->statement_count; i++) {
        struct statement statement = old->statements[i];
        moved_to[i] = program->statement_count;
        for (; next < edits->len && edit_at(edits, next)->statement == &old->statements[i]; next++) {
            const struct edit *edit = edit_at(edits, next);
            if (edit->is_applied)
                *(edit->kind == EDIT_INSERT ? &program->statements[program->statement_count++] : &statement) =
                    edited_statement(program, parser, edit);
        }
        memset(&kernel->is_inserted[moved_to[i]], true, program->statement_count - moved_to[i]);
        program->statements[program->statement_count++] = statement;
    }
    moved_to[old->statement_count] = program->statement_count;
    parser_free(parser);
    program_renumber(program, moved_to);
    program->banks = old->banks ? moved_banks(program, old, moved_to) : NULL;
    kernel->launch.launch.program = program;
    kernel->launch.launch.kernel =
        program_function(program, original->launch.kernel - program_function(old, 0));
    return kernel;
}

void edited_kernel_free(struct edited_kernel *kernel)
{
    if (!kernel)
        return;
    g_array_unref(kernel->program.functions);
    g_array_unref(kernel->program.labels);
    g_free(kernel->program.statements);
    arena_clear(&kernel->program.arena);
    g_free(kernel);
}
