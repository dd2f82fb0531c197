#include "sim/run/unwritten/choices.h"

#include "isa/register_uses.h"

enum { LONGEST_CHOICE = 256 };

/* How the depth of `if`s changes at an instruction that writes EXEC. False unless it is LLVM's code for one.
 */
static bool nest(const struct opcode *opcode, unsigned *depth)
{
    bool saves = opcode->stem == STEM_SAVEEXEC;
    if (opcode->unit == UNIT_VALU || (saves && opcode->operation == STEM_AND))
        ++*depth;
    else if (opcode->stem == STEM_OR)
        --*depth;
    else /* These start an `else`. */
        return saves || opcode->stem == STEM_XOR;
    return true;
}

/* Where the lanes come together again; NO_STATEMENT if anything but arithmetic comes first. */
static uint32_t end_of_choice(const struct program *program, uint32_t start)
{
    uint32_t furthest = 0;
    unsigned depth = 1;
    for (uint32_t at = start + 1; at < MIN(program->statement_count, start + LONGEST_CHOICE); at++) {
        const struct statement *statement = &program->statements[at];
        const struct opcode *opcode = statement->instruction->opcode;
        bool skips = opcode->stem == STEM_CBRANCH_EXECZ && statement->target > at;
        bool computes = (opcode->unit == UNIT_VALU || opcode->unit == UNIT_SALU) &&
                        opcode->action <= ACTION_DOT && !instruction_crosses_lanes(statement->instruction);
        if (!skips && !computes && opcode->action != ACTION_WAIT && opcode->stem != STEM_DELAY_ALU &&
            opcode->stem != STEM_NOP)
            break;
        furthest = MAX(furthest, skips ? statement->target : 0);
        if (instruction_uses(statement->instruction, false, OPERAND_WRITTEN, REG_EXEC, 1) &&
            !nest(opcode, &depth))
            break;
        if (depth == 0)
            return furthest <= at ? at : NO_STATEMENT;
    }
    return NO_STATEMENT;
}

bool choice_begin(struct unwritten_observer *self, struct gpu_wave *wave, uint64_t lanes,
                  struct unwritten_origin origin)
{
    struct unwritten_choice *choice = &notes_of(self, wave)->choice;
    if (!choice->lanes)
        *choice = (struct unwritten_choice){
            0, wave->statement, end_of_choice(self->reports.log->program, wave->statement), origin};
    choice->lanes |= choice->end == NO_STATEMENT ? 0 : lanes;
    return choice->lanes;
}

static void forget_results(struct unwritten_registers *registers, const struct instruction *instruction,
                           const struct unwritten_choice *choice)
{
    FOR_EACH_USE(use, instruction, false, OPERAND_WRITTEN)
        for (unsigned reg = use.first;
             register_is_vector(reg) && reg < MIN(use.first + use.count, registers->end); reg++) {
            struct unwritten_row *row = registers_row(registers, reg);
            FOR_EACH_LANE(lane, choice->lanes & registers->watch->lanes)
                row_put(row, lane, UINT32_MAX);
            row->origin = choice->origin;
            registers_settle(registers, reg);
        }
}

void choice_follow(struct unwritten_observer *self, struct gpu_wave *wave)
{
    struct wave_notes *notes = notes_of(self, wave);
    bool has_ended = wave->statement == notes->choice.end;
    /* While EXEC is watched, the observer is sure to see the end. */
    row_clear(registers_row(&notes->registers, REG_EXEC));
    register_set_put(&wave->watch.registers, REG_EXEC, !has_ended);
    for (uint32_t at = notes->choice.start + 1; has_ended && at < notes->choice.end; at++)
        forget_results(&notes->registers, self->reports.log->program->statements[at].instruction,
                       &notes->choice);
    notes->choice.lanes = has_ended ? 0 : notes->choice.lanes;
    wave->watch.is_strict = !has_ended;
}
