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

static int compare_reads(const void *a, const void *b)
{
    uint32_t one = ((const struct unguarded_read *)a)->statement,
             other = ((const struct unguarded_read *)b)->statement;
    return (one > other) - (one < other);
}

const struct unguarded_read *unguarded_reads_settle(struct inspection *inspection, const struct rule *rule,
                                                    GArray *reads, unsigned *places)
{
    g_array_sort(reads, compare_reads);
    const struct unguarded_read *first = (const struct unguarded_read *)reads->data;
    *places = 0;
    for (const struct unguarded_read *read = first; read < first + reads->len; read++) {
        *places += read == first || read->statement != read[-1].statement;
        if (inspection->options->repairs)
            inspection_add_repair(inspection, (struct repair){rule, read->statement, .wait = read->wait});
    }
    return first;
}

static int compare_statements(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
    return (GPOINTER_TO_UINT(a) > GPOINTER_TO_UINT(b)) - (GPOINTER_TO_UINT(a) < GPOINTER_TO_UINT(b));
}

GTree *statement_tree_new(void)
{
    return g_tree_new_full(compare_statements, NULL, NULL, g_free);
}

int banks_set_by(struct inspection *inspection, uint32_t statement, unsigned before)
{
    const struct instruction *instruction = instruction_at(inspection, statement);
    if (instruction->opcode->action != ACTION_SET_MODE || !instruction->operands[1].count)
        return (int)banks_after(instruction, before);
    struct numbers banks = values_banks_after(inspection, statement);
    return numbers_are_one(banks) ? (int)banks.ones : -1;
}
