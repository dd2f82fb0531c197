#include "sim/lower/expand.h"

#include "isa/parser/parser.h"
#include "sim/lower/text.h"

static bool any_statement_is(const struct program *program, uint32_t first, uint32_t end, enum action action)
{
    for (uint32_t i = first; i < end; i++)
        if (program->statements[i].instruction->opcode->action == action)
            return true;
    return false;
}

struct expander {
    struct program *program;
    struct parser *parser;
    struct lowering lowering;
    bool copies_to_lds; /* The current function does, somewhere. */
    GArray *statements;
};

static void expand_fence(struct expander *expander, struct statement statement)
{
    struct sequence sequence = lower_fence(&expander->lowering, fence_of(statement.instruction));
    for (unsigned i = 0; i < sequence.count; i++)
        if (sequence.steps[i].awaits_lds_copies && expander->copies_to_lds)
            sequence.steps[i].counters |= 1u << COUNTER_LOAD;
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    sequence_lines(&expander->lowering, &sequence, NULL, lines);
    if (lines->len == 0)
        g_ptr_array_add(lines, g_strdup("s_nop 0"));
    for (unsigned i = 0; i < lines->len; i++) {
        const char *text = arena_string(&expander->program->arena, lines->pdata[i], strlen(lines->pdata[i]));
        struct parse_error error;
        statement.instruction = parser_instruction(expander->parser, span_of(text), &error);
        g_assert(statement.instruction);
        g_array_append_val(expander->statements, statement);
    }
}

void program_renumber(struct program *program, const uint32_t *moved_to)
{
    for (uint32_t i = 0; i < program->statement_count; i++) {
        struct statement *statement = &program->statements[i];
        if (action_has_target(statement->instruction->opcode->action) && statement->target != NO_STATEMENT)
            statement->target = moved_to[statement->target];
    }
    for (unsigned i = 0; i < program->functions->len; i++) {
        struct function *function = &g_array_index(program->functions, struct function, i);
        function->first = moved_to[function->first];
        function->end = moved_to[function->end];
    }
    for (unsigned i = 0; i < program->labels->len; i++) {
        struct label *label = &g_array_index(program->labels, struct label, i);
        label->statement = moved_to[label->statement];
    }
}

void program_expand_fences(struct program *program)
{
    if (!any_statement_is(program, 0, program->statement_count, ACTION_SOFT_FENCE))
        return;
    struct expander expander = {
        .program = program,
        .parser = parser_new(program),
        .statements = g_array_sized_new(FALSE, FALSE, sizeof(struct statement), program->statement_count),
    };
    g_autofree uint32_t *moved_to = g_new(uint32_t, program->statement_count + 1);
    for (unsigned f = 0; f < program->functions->len; f++) {
        const struct function *function = program_function(program, f);
        expander.lowering = lowering_for(program->target, function);
        expander.copies_to_lds =
            any_statement_is(program, function->first, function->end, ACTION_COPY_TO_LDS);
        for (uint32_t i = function->first; i < function->end; i++) {
            moved_to[i] = expander.statements->len;
            if (program->statements[i].instruction->opcode->action == ACTION_SOFT_FENCE)
                expand_fence(&expander, program->statements[i]);
            else
                g_array_append_val(expander.statements, program->statements[i]);
        }
    }
    parser_free(expander.parser);
    moved_to[program->statement_count] = expander.statements->len;
    g_free(program->statements);
    program->statement_count = program->statement_capacity = expander.statements->len;
    program->statements = (struct statement *)g_array_free(expander.statements, FALSE);
    program_renumber(program, moved_to);
}
