/* Makes the labels and the functions of a text whose branches are linked. */
#include "isa/text/reader_state.h"

static bool is_declared(const struct symbol *symbol)
{
    return symbol->is_function || symbol->descriptor;
}

/* Of the labels at one statement, the one that best names a function starting there. */
static int naming_rank(const struct symbol *symbol)
{
    if (is_declared(symbol))
        return symbol->descriptor ? 4 : 3;
    if (symbol->is_local)
        return 0;
    return symbol->is_global ? 2 : 1;
}

static void add_function(struct program *program, const struct symbol *symbol, uint32_t first)
{
    struct function *function =
        program_add_function(program, symbol && naming_rank(symbol) ? symbol->name : span_of(""), first);
    if (!symbol)
        return;
    function->is_declared = is_declared(symbol);
    function->is_global = symbol->is_global;
    function->has_descriptor = symbol->descriptor != NULL;
    if (symbol->descriptor)
        function->descriptor = *symbol->descriptor;
}

/* In a declared function only a label with a name can start another, and a compiler declares each of those.
 * Returns the statement that the search may skip to from `next`, and moves `label` there. */
static uint32_t skip_declared(const struct program *program, uint32_t next, struct symbol ***label,
                              struct symbol **last)
{
    struct symbol **named = *label;
    while (named != last && !naming_rank(*named))
        named++;
    if (named != last && !is_declared(*named))
        return next;
    *label = named;
    return named != last ? (*named)->value : program->statement_count;
}

/* With no declaration, a new function starts where the code before has ended and nothing leads there. */
void reader_find_functions(struct text_reader *reader)
{
    struct program *program = reader->program;
    struct symbol **label = (struct symbol **)reader->code_labels->pdata,
                  **last = label + reader->code_labels->len;
    uint32_t furthest_target = 0;
    bool has_ended = true, in_declared = false;
    for (uint32_t i = 0, next; i < program->statement_count; i = next) {
        const struct statement *statement = &program->statements[i];
        const struct opcode *opcode = statement->instruction->opcode;
        const struct symbol *best = NULL;
        bool is_reached = i && furthest_target >= i;
        for (; label != last && (*label)->value == i; label++) {
            is_reached |= i && (*label)->is_used;
            best = !best || naming_rank(*label) > naming_rank(best) ? *label : best;
        }
        bool is_named = best && naming_rank(best);
        bool is_padding =
            has_ended && !is_named && i && (opcode->action == ACTION_END || opcode_is_s_nop(opcode));
        if ((best && is_declared(best)) ||
            (has_ended && !is_reached && !is_padding && (is_named || !in_declared))) {
            add_function(program, best, i);
            in_declared = best && is_declared(best);
        }
        if (action_has_target(opcode->action) && opcode->action != ACTION_CALL &&
            statement->target != NO_STATEMENT)
            furthest_target = MAX(furthest_target, statement->target);
        has_ended = is_padding || opcode->action == ACTION_END || opcode->action == ACTION_INDIRECT_JUMP;
        next = best && is_declared(best) ? skip_declared(program, i + 1, &label, last) : i + 1;
    }
}

void reader_add_labels(struct text_reader *reader)
{
    struct program *program = reader->program;
    for (unsigned i = 0; i < reader->code_labels->len; i++) {
        const struct symbol *symbol = reader->code_labels->pdata[i];
        if (!symbol->is_used && !naming_rank(symbol))
            continue;
        struct label label = {arena_string(&program->arena, symbol->name.start, symbol->name.length),
                              symbol->value};
        g_array_append_val(program->labels, label);
    }
}
