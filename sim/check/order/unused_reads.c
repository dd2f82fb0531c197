#include "sim/check/order/unused_reads.h"

#include "isa/register_uses.h"
#include "sim/check/flow/search.h"

struct use_search {
    struct inspection *inspection;
    unsigned reg;
    bool is_used;
};

static enum search_step look_for_use(void *context, uint32_t statement)
{
    struct use_search *search = context;
    const struct instruction *instruction = instruction_at(search->inspection, statement);
    const struct opcode *opcode = instruction->opcode;
    bool wave64 = search->inspection->rules.wave64;
    search->is_used = instruction_uses(instruction, wave64, OPERAND_READ, search->reg, 1) ||
                      (opcode->traits & OPCODE_INDEXED) || opcode->stem == STEM_GPR_IDX_ON ||
                      opcode->action == ACTION_UNKNOWN || opcode->action == ACTION_INDIRECT_CALL ||
                      (opcode->action == ACTION_INDIRECT_JUMP && !search->inspection->function->is_kernel);
    if (search->is_used)
        return SEARCH_STOP;
    return instruction_uses(instruction, wave64, OPERAND_WRITTEN, search->reg, 1) &&
                   !(opcode->traits & OPCODE_D16) && operand_halves(instruction->operands) == HALF_BOTH
               ? SEARCH_END_PATH
               : SEARCH_ON;
}

static bool may_be_used(struct inspection *inspection, uint32_t load, uint32_t statement)
{
    struct use_search search = {inspection, .is_used = inspection_has(inspection, ACTION_SET_VGPR_MSB)};
    const struct operand *result = instruction_at(inspection, load)->operands;
    for (search.reg = result->reg; search.reg < result->reg + result->count && !search.is_used; search.reg++)
        search_after(inspection, statement, look_for_use, &search);
    return search.is_used;
}

bool is_unused_read_ahead(struct inspection *inspection, uint32_t load, uint32_t statement)
{
    return !may_be_used(inspection, load, statement) && may_be_used(inspection, load, load);
}
