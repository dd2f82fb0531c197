/* On gfx9 the VCCZ bit is brought up to date only by a write to the whole of VCC. */
#include "sim/check/flow/solver.h"
#include "sim/check/hazards/passes.h"

static void walk(void *context, void *state, uint32_t first, uint32_t end)
{
    struct inspection *inspection = context;
    bool *is_stale = state;
    for (uint32_t i = first; i < end; i++) {
        const struct instruction *instruction = instruction_at(inspection, i);
        enum stem stem = instruction->opcode->stem;
        if (*is_stale && (stem == STEM_CBRANCH_VCCZ || stem == STEM_CBRANCH_VCCNZ)) {
            struct finding *finding = inspection_report(
                inspection, &rule_pipeline_hazard, i, NULL,
                "%s tests VCCZ, which is stale after a write to only half of VCC", instruction->opcode->name);
            if (finding)
                inspection_mend_with(inspection, finding, "s_mov_b64 vcc, vcc");
            *is_stale = false;
        }
        for (unsigned k = 0; k < MIN(instruction->explicit_count, 2); k++) {
            const struct operand *operand = &instruction->operands[k];
            if ((operand->flags & OPERAND_WRITTEN) && (operand->reg & ~1U) == REG_VCC)
                *is_stale = operand_width(operand, true) == 1;
        }
    }
}

void check_gfx9_hazards(struct inspection *inspection)
{
    static const struct analysis analysis = {sizeof(bool), .walk = walk};
    if (inspection->program->target->family == FAMILY_GFX9 &&
        (inspection->whole->flags & FOOTPRINT_WRITES_HALF_OF_VCC))
        solve(inspection, inspection->body, &analysis, inspection, &(bool){false});
}
