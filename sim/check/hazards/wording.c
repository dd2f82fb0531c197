#include "sim/check/hazards/wording.h"

#include "isa/register_uses.h"

const struct operand *operand_with(const struct instruction *instruction, unsigned reg, unsigned flags)
{
    FOR_EACH_USE(use, instruction, true, flags)
        if (use_covers(&use, reg))
            return use.operand;
    return NULL;
}

void note_earlier_use(const struct inspection *inspection, struct finding *finding, uint32_t units,
                      unsigned reg, unsigned flags, const char *message)
{
    enum { REACH = 500 };
    uint32_t statement = finding->place.statement,
             first = program_function_at(inspection->program, statement)->first;
    for (uint32_t i = statement, stop = look_back_to(statement, REACH, first); i-- > stop;) {
        const struct instruction *instruction = instruction_at(inspection, i);
        if ((units >> instruction->opcode->unit & 1) && operand_with(instruction, reg, flags)) {
            finding_add_note(finding, inspection->program, i, "%s %s", register_name(reg, 1).text, message);
            return;
        }
    }
}
