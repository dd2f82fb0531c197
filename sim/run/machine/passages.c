#include "sim/run/machine/passages.h"

#include "isa/register_uses.h"

enum { LONGEST_PASSAGE = 32 };

static const struct passage no_passage;

static bool may_be_in_passage(const struct timed_instruction *decoded)
{
    return decoded->form != FORM_ANY &&
           (operation_does_nothing(decoded->operation) || operation_lane_work(decoded->operation).compute);
}

static const struct passage *passage_new(struct code *code, uint32_t first, uint32_t length)
{
    struct passage *passage = arena_alloc(&code->arena, sizeof *passage + length * sizeof passage->works[0]);
    passage->length = length;
    for (uint32_t statement = first; statement < first + length; statement++) {
        const struct timed_instruction *decoded = code_at(code, statement);
        passage->digest.scalar |= decoded->digest.scalar;
        passage->digest.vector |= decoded->digest.vector;

        register_set_add(&passage->registers, &decoded->registers);
        register_summary_append(&passage->summary, &code_register_bits(code, decoded)->summary);
        passage->vgpr_end = MAX(passage->vgpr_end, operation_vgpr_end(decoded->operation));
        if (!operation_does_nothing(decoded->operation))
            passage->works[passage->work_count++] = operation_lane_work(decoded->operation);
    }
    /* SCC shares its bit with s4, into which most kernels load an argument. */
    if (!((passage->registers.words[0] | passage->registers.words[1]) >> REG_SCC % 64 & 1))
        passage->digest.scalar &= ~(UINT64_C(1) << REG_SCC % 64);
    return passage;
}

/* Code that runs once is not worth the work, so a passage is made only when some wave has been through it.
 * It ends with a change of EXEC, so that it has one set of lanes. */
const struct passage *passage_find(struct code *code, uint32_t statement)
{
    uint8_t *length = &code->passage_lengths[statement];
    while (*length < MIN(LONGEST_PASSAGE, code->program->statement_count - statement)) {
        const struct timed_instruction *decoded = code->by_statement[statement + *length];
        if (!decoded)
            return &no_passage;
        if (!may_be_in_passage(decoded))
            break;
        ++*length;
        if (instruction_uses(decoded->operation->instruction, code->rules.wave64, OPERAND_WRITTEN, REG_EXEC,
                             2))
            break;
    }
    return code->passages[statement] = *length > 0 ? passage_new(code, statement, *length) : &no_passage;
}
