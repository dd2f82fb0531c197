/* Two gfx1250 instructions need an s_wait_alu right beside them. */
#include "sim/check/flow/routine.h"
#include "sim/check/hazards/passes.h"
#include "sim/findings/advice.h"

/* Instructions in flight may still change these. */
static const uint64_t UNSETTLED_REGISTERS =
    1 << HWREG_STATUS | 1 << HWREG_STATE_PRIV | 1 << HWREG_EXCP_FLAG_PRIV | 1 << HWREG_EXCP_FLAG_USER;

static bool is_awaited_beside(struct inspection *inspection, uint32_t statement, int direction,
                              const struct wait *needed)
{
    enum { REACH = 16 };
    struct wait given = wait_none();
    for (uint32_t i = statement + direction, steps = 0;
         i < inspection->program->statement_count && steps < REACH; i += direction, steps++) {
        const struct instruction *instruction = instruction_at(inspection, i);
        if (instruction->opcode->unit != UNIT_CONTROL ||
            action_transfers_control(instruction->opcode->action))
            break;
        wait_combine(&given, &effects_for(inspection, instruction)->wait);
    }
    struct wait both = given;
    wait_combine(&both, needed);
    return memcmp(&both, &given, sizeof both) == 0;
}

static void demand(struct inspection *inspection, uint32_t statement, bool after, struct wait needed)
{
    if (is_awaited_beside(inspection, statement, after ? 1 : -1, &needed))
        return;
    const char *side = after ? "after" : "before";
    struct finding *finding = inspection_report(inspection, &rule_pipeline_hazard, statement, NULL,
                                                "%s needs an s_wait_alu directly %s it",
                                                instruction_at(inspection, statement)->opcode->name, side);
    g_autofree char *code = wait_code(inspection->program->target, &needed);
    if (finding)
        finding_suggest(finding, inspection->program, statement, side, code);
    inspection_add_repair(inspection, (struct repair){&rule_pipeline_hazard, statement, after, needed});
}

static void judge(struct inspection *inspection, uint32_t statement)
{
    const struct instruction *instruction = instruction_at(inspection, statement);
    if (instruction->opcode->action == ACTION_ASYNC_ARRIVE) {
        demand(inspection, statement, false, wait_on(COUNTER_VM_VSRC, 0));
        demand(inspection, statement, true, wait_on(COUNTER_VM_VSRC, 0));
    } else if (instruction->opcode->stem == STEM_GETREG &&
               (UNSETTLED_REGISTERS >> hwreg_decode(instruction->operands[1].integer).id & 1)) {
        struct wait everything = wait_none();
        memset(&everything.count[COUNTER_VA_VDST], 0, COUNTER_COUNT - COUNTER_VA_VDST);
        demand(inspection, statement, false, everything);
    }
}

void check_gfx125x_hazards(struct inspection *inspection)
{
    if (inspection->program->target->family == FAMILY_GFX125X)
        routines_for_each_statement(inspection, judge);
}
