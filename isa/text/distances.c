/* The addresses of plain text are made up, since only an assembler knows each instruction's size. That does
 * for distances between labels. Code that counts bytes by itself is found here, and left to the assembler. */
#include "isa/text/reader_state.h"

#include "base/sorted.h"
#include "isa/register_uses.h"

/* How many statements are searched for the arithmetic on an address. */
enum { REACH = 32 };

static const struct instruction *instruction_at(const struct text_reader *reader, uint32_t statement)
{
    return reader->program->statements[statement].instruction;
}

static bool names_symbol(const struct text_reader *reader, uint32_t statement)
{
    const GArray *list = reader->parser->unresolved;
    uint32_t count = COUNT_UP_TO(list->data, list->len, struct unresolved, statement, statement);
    return count && g_array_index(list, struct unresolved, count - 1).statement == statement;
}

/* Whether the statement has a symbol, or the one before it that sets its `operand` has. */
static bool comes_from_symbol(const struct text_reader *reader, uint32_t statement,
                              const struct operand *operand)
{
    for (uint32_t i = statement, stop = look_back_to(i, REACH, 0); operand->count && i-- > stop;)
        if (instruction_uses(instruction_at(reader, i), false, OPERAND_WRITTEN, operand->reg, 1))
            return names_symbol(reader, i);
    return names_symbol(reader, statement);
}

/* What the instruction adds to the register, or takes from it; NULL if it does something else. */
static const struct operand *addend_to(const struct instruction *instruction, unsigned reg)
{
    enum stem stem = instruction->opcode->stem;
    if (instruction->opcode->unit != UNIT_SALU || (stem != STEM_ADD && stem != STEM_ADDK && stem != STEM_SUB))
        return NULL;
    const struct operand *last = &instruction->operands[instruction->explicit_count - 1], *other = last - 1;
    return other->count && other->reg == reg ? last : last->count && last->reg == reg ? other : NULL;
}

/* A number may be added to the address of a table of data, but not to that of code. */
static bool adds_number_to_pc(const struct text_reader *reader, uint32_t reading)
{
    const struct statement *statement = &reader->program->statements[reading];
    unsigned reg = statement->instruction->operands[0].reg;
    uint32_t first = statement->instruction->opcode->action == ACTION_CALL ? statement->target : reading + 1;
    bool has_symbol = false, has_number = false;
    for (uint32_t i = first; i < reader->program->statement_count && i - first < REACH; i++) {
        const struct instruction *instruction = instruction_at(reader, i);
        const struct operand *addend = addend_to(instruction, reg);
        if (addend)
            *(comes_from_symbol(reader, i, addend) ? &has_symbol : &has_number) = true;
        else if (action_transfers_control(instruction->opcode->action))
            return has_number && (!has_symbol || instruction_uses(instruction, false, OPERAND_READ, reg, 1));
        else if (instruction_uses(instruction, false, OPERAND_WRITTEN, reg, 1))
            break;
    }
    return has_number && !has_symbol;
}

static void check_pc_uses(struct text_reader *reader)
{
    for (unsigned i = 0; i < reader->pc_uses->len; i++) {
        uint32_t statement = g_array_index(reader->pc_uses, uint32_t, i);
        const struct instruction *instruction = instruction_at(reader, statement);
        if (instruction->opcode->action != ACTION_RELATIVE_JUMP
                ? adds_number_to_pc(reader, statement)
                : !comes_from_symbol(reader, statement, instruction->operands))
            reader_needs_assembler(reader, reader->program->statements[statement].line,
                                   "a number that is added to the PC");
    }
}

static void check_entries(struct text_reader *reader)
{
    const struct program *program = reader->program;
    for (unsigned i = 0; i < program->functions->len; i++) {
        const struct function *function = program_function(program, i);
        bool is_exact = function->entry != NO_STATEMENT;
        for (uint32_t at = function->first; is_exact && at < function->entry; at++)
            is_exact = opcode_has_plain_size(instruction_at(reader, at)->opcode);
        if (!is_exact)
            reader_needs_assembler(reader, program->statements[function->first].line,
                                   "a prologue for preloaded arguments whose size is not plain");
    }
}

void distances_check(struct text_reader *reader)
{
    check_pc_uses(reader);
    check_entries(reader);
}
