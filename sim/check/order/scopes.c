#include "sim/check/order/scopes.h"

#include "sim/check/inspection.h"

enum scope reach_of(const struct target *target, const struct instruction *instruction)
{
    enum action action = instruction->opcode->action;
    if (target_is_gfx12(target))
        return instruction_scope(instruction);
    /* Before GFX12, every atomic is performed in L2. */
    if (action == ACTION_ATOMIC)
        return instruction_has(instruction, MODIFIER_SC1) ? SCOPE_SYS : SCOPE_DEV;
    /* sc0 alone is a workgroup's scope. */
    if ((target->features & TARGET_GFX942) && instruction->opcode->unit != UNIT_SMEM)
        return instruction_has(instruction, MODIFIER_SC1) * SCOPE_DEV +
               instruction_has(instruction, MODIFIER_SC0);
    if (action != ACTION_LOAD && action != ACTION_STORE)
        return SCOPE_SYS;
    /* Together with slc, these bits mark a nontemporal access instead. */
    bool bypasses = instruction_has(instruction, MODIFIER_GLC) ||
                    (action == ACTION_STORE && instruction_has(instruction, MODIFIER_DLC));
    return bypasses && !instruction_has(instruction, MODIFIER_SLC) ? SCOPE_DEV : SCOPE_CU;
}

unsigned synchronising_tag(const struct target *target, const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    bool is_global =
        opcode->unit == UNIT_SMEM || (unit_is_vmem(opcode->unit) && opcode->unit != UNIT_SCRATCH);
    if (!is_global || opcode->action < ACTION_LOAD || opcode->action > ACTION_ATOMIC ||
        reach_of(target, instruction) < SCOPE_DEV)
        return 0;
    return instruction->has_result ? TAG_POLL : opcode->action == ACTION_LOAD ? 0 : TAG_FLAG;
}
