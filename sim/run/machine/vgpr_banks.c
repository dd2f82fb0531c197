#include "sim/run/machine/vgpr_banks.h"

#include "isa/register_uses.h"
#include "sim/run/machine/pipeline.h"

/* In cycles: how far reads run ahead of the ALU, and how long an operand and a result stay at hand. */
enum { READ_AHEAD = 2, OPERAND_KEPT = 4, RESULT_KEPT = 5 };
/* Statements that are gone through before the first that is asked about. */
enum { WARM_UP = 8 };

struct bank_reads {
    uint32_t cycle;
    uint32_t free_from[MAX_VGPR_BANKS];
    uint32_t at_hand_until[MAX_VGPRS];
};

#define FOR_EACH_VGPR(vgpr, instruction, access)    \
    FOR_EACH_USE(use, instruction, false, access)   \
        for (unsigned(vgpr) = use.first - REG_VGPR; \
             (vgpr) < MAX_VGPRS && use_covers(&use, REG_VGPR + (vgpr)); (vgpr)++)

/* Returns how long the instruction is held up. */
static unsigned read_operands(struct bank_reads *reads, const struct machine *machine,
                              const struct instruction *instruction, bool wave64)
{
    uint32_t issue = vector_issue_cycles(machine, instruction, wave64), last_cycle = reads->cycle + issue,
             end = last_cycle;
    FOR_EACH_VGPR(vgpr, instruction, OPERAND_READ) {
        if (reads->at_hand_until[vgpr] < reads->cycle) {
            uint32_t *free_from = &reads->free_from[vgpr % machine->vgpr_banks];
            *free_from = MAX(*free_from, reads->cycle - READ_AHEAD) + (wave64 ? 2 : 1);
            end = MAX(end, *free_from);
        }
        reads->at_hand_until[vgpr] = reads->cycle + OPERAND_KEPT;
    }
    FOR_EACH_VGPR(vgpr, instruction, OPERAND_WRITTEN)
        reads->at_hand_until[vgpr] = end + RESULT_KEPT;
    reads->cycle = end;
    return end - last_cycle;
}

unsigned bank_stall_at(struct bank_stalls *stalls, const struct machine *machine,
                       const struct program *program, uint32_t statement, bool wave64)
{
    uint32_t first = statement / BANK_STALLS_KEPT * BANK_STALLS_KEPT;
    if (machine->vgpr_banks == 0)
        return 0;
    if (stalls->first != first) {
        *stalls = (struct bank_stalls){first};
        struct bank_reads reads = {.cycle = READ_AHEAD};
        for (uint32_t i = first - MIN(first, WARM_UP);
             i < MIN(first + BANK_STALLS_KEPT, program->statement_count); i++) {
            const struct instruction *instruction = program->statements[i].instruction;
            unsigned stall = 0;
            /* The matrix unit's rate was measured with its reads. */
            if (instruction->opcode->unit == UNIT_VALU && instruction->opcode->action != ACTION_MATRIX)
                stall = read_operands(&reads, machine, instruction, wave64);
            else
                reads.cycle += instruction->opcode->stem != STEM_DELAY_ALU;
            if (i >= first)
                stalls->cycles[i - first] = stall;
        }
    }
    return stalls->cycles[statement - first];
}
