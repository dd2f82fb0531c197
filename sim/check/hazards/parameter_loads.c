/* From gfx11 on, a parameter load does not wait for earlier uses of the VGPR that it writes. */
#include "isa/register_uses.h"
#include "sim/check/flow/solver.h"
#include "sim/check/hazards/common.h"
#include "sim/check/hazards/passes.h"

enum { VGPRS = 256, VALU_DEPTH = 15 };

struct recent_uses {
    uint8_t by_valu[VGPRS]; /* Counts down from VALU_DEPTH. */
    uint8_t follows_transcendental[VGPRS];
    uint8_t read_late[VGPRS]; /* A bit for each counter. */
};

static void wait_for_valus(struct recent_uses *uses, unsigned count)
{
    for (unsigned i = 0; i < VGPRS; i++)
        if (count == 0 || (VALU_DEPTH - uses->by_valu[i] >= (int)count && !uses->follows_transcendental[i]))
            uses->by_valu[i] = uses->follows_transcendental[i] = 0;
}

static void step_valu(struct recent_uses *uses, const struct instruction *instruction)
{
    for (unsigned i = 0; i < VGPRS; i++)
        uses->by_valu[i] -= uses->by_valu[i] > 0;
    memset(uses->read_late, 0, VGPRS);
    FOR_EACH_USE(use, instruction, true, OPERAND_READ | OPERAND_WRITTEN)
        for (unsigned i = use.first - REG_VGPR; i < VGPRS && use_covers(&use, REG_VGPR + i); i++) {
            uses->by_valu[i] = VALU_DEPTH;
            uses->follows_transcendental[i] = 0;
        }
    /* Transcendentals run beside the others, so after one the count says nothing. */
    for (unsigned i = 0; i < VGPRS; i++)
        uses->follows_transcendental[i] =
            uses->by_valu[i] &&
            (uses->follows_transcendental[i] || instruction->opcode->action == ACTION_TRANSCENDENTAL);
}

static void step_parameter_load(struct inspection *inspection, const struct recent_uses *uses,
                                uint32_t statement)
{
    const struct instruction *instruction = instruction_at(inspection, statement);
    unsigned reg = instruction->operands[0].reg, vgpr = reg - REG_VGPR;
    struct wait wait = wait_none();
    if (uses->by_valu[vgpr])
        wait_tighten(&wait, COUNTER_VA_VDST,
                     uses->follows_transcendental[vgpr] ? 0 : VALU_DEPTH - uses->by_valu[vgpr]);
    if (uses->read_late[vgpr])
        wait_tighten(&wait, COUNTER_VM_VSRC, 0);
    if (!wait_counters(&wait))
        return;
    struct finding *finding =
        inspection_report(inspection, &rule_pipeline_hazard, statement, &instruction->operands[0],
                          "%s overwrites %s while an earlier instruction may still use it",
                          instruction->opcode->name, register_name(reg, 1).text);
    if (!finding)
        return;
    note_earlier_use(inspection, finding, 1 << UNIT_VALU | LATE_READING_UNITS, reg,
                     OPERAND_WRITTEN | OPERAND_READ, "is used here");
    inspection_mend(inspection, finding, &wait);
}

static void step_wait(struct recent_uses *uses, const struct wait *wait)
{
    if (wait->count[COUNTER_VA_VDST] != WAIT_NONE)
        wait_for_valus(uses, wait->count[COUNTER_VA_VDST]);
    unsigned kept = 0;
    for (unsigned counter = 0; counter < LATE_READ_COUNTERS; counter++)
        kept |= (wait->count[counter] != 0 && wait->count[COUNTER_VM_VSRC] != 0) << counter;
    for (unsigned i = 0; i < VGPRS; i++)
        uses->read_late[i] &= kept;
}

static void step_memory(struct inspection *inspection, struct recent_uses *uses,
                        const struct instruction *instruction)
{
    wait_for_valus(uses, 0);
    if (instruction->opcode->unit == UNIT_EXPORT)
        memset(uses->read_late, 0, VGPRS);
    const struct effects *effects = effects_for(inspection, instruction);
    unsigned counters = 0;
    for (unsigned i = 0; i < effects->event_count; i++)
        counters |= 1U << inspection->rules.streams[effects->events[i].stream].counter;
    FOR_EACH_USE(use, instruction, true, OPERAND_READ | OPERAND_WRITTEN)
        for (unsigned i = use.first - REG_VGPR; i < VGPRS && use_covers(&use, REG_VGPR + i); i++)
            uses->read_late[i] |= counters % (1U << LATE_READ_COUNTERS);
}

static void walk(void *inspection, void *uses, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++) {
        const struct instruction *instruction = instruction_at(inspection, i);
        enum unit unit = instruction->opcode->unit;
        if (instruction->opcode->action == ACTION_WAIT || unit == UNIT_LDS_DIRECT)
            step_wait(uses, &effects_for(inspection, instruction)->wait);
        if (unit == UNIT_VALU)
            step_valu(uses, instruction);
        else if (unit == UNIT_LDS_DIRECT)
            step_parameter_load(inspection, uses, i);
        else if (unit >= UNIT_DS)
            step_memory(inspection, uses, instruction);
    }
}

static bool join(G_GNUC_UNUSED void *context, void *into_uses, const void *from_uses,
                 G_GNUC_UNUSED bool goes_back)
{
    struct recent_uses *into = into_uses, before = *into;
    const struct recent_uses *from = from_uses;
    for (unsigned i = 0; i < VGPRS; i++) {
        into->by_valu[i] = MAX(into->by_valu[i], from->by_valu[i]);
        into->follows_transcendental[i] |= from->follows_transcendental[i];
        into->read_late[i] |= from->read_late[i];
    }
    return memcmp(&before, into, sizeof before) != 0;
}

void check_parameter_loads(struct inspection *inspection)
{
    static const struct analysis analysis = {sizeof(struct recent_uses), .walk = walk, .join = join};
    if (inspection->units >> UNIT_LDS_DIRECT & 1)
        solve(inspection, inspection->body, &analysis, inspection, &(struct recent_uses){0});
}
