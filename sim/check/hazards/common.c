#include "sim/check/hazards/common.h"

#include "isa/register_uses.h"
#include "isa/vgpr_banks.h"
#include "sim/check/paths/values.h"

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

char *other_places(unsigned count)
{
    return count > 1 ? g_strdup_printf(" (the first of %u such places in this kernel)", count) : g_strdup("");
}

const struct unguarded_read *unguarded_reads_settle(struct inspection *inspection, const struct rule *rule,
                                                    const GArray *reads, unsigned *places)
{
    const struct unguarded_read *all = (const struct unguarded_read *)reads->data, *first = all;
    uint32_t last = 0;
    for (const struct unguarded_read *read = all; read < all + reads->len; read++) {
        first = read->statement < first->statement ? read : first;
        last = MAX(last, read->statement);
        inspection_add_repair(inspection, (struct repair){rule, read->statement, .wait = read->wait});
    }
    g_autofree bool *is_counted = g_new0(bool, last - first->statement + 1);
    *places = 0;
    for (const struct unguarded_read *read = all; read < all + reads->len; read++) {
        *places += !is_counted[read->statement - first->statement];
        is_counted[read->statement - first->statement] = true;
    }
    return first;
}

int banks_set_by(struct inspection *inspection, uint32_t statement, unsigned before)
{
    const struct instruction *instruction = instruction_at(inspection, statement);
    if (instruction->opcode->action != ACTION_SET_MODE || !instruction->operands[1].count)
        return (int)banks_after(instruction, before);
    struct numbers banks = values_banks_after(inspection, statement);
    return numbers_are_one(banks) ? (int)banks.ones : -1;
}
