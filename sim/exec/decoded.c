#include "sim/exec/decoded.h"

#include "isa/register_uses.h"

const struct operand *decoding_registers(const struct decoding *in, unsigned index, bool vector,
                                         unsigned count)
{
    if (index >= in->instruction->explicit_count)
        return NULL;
    const struct operand *operand = &in->instruction->operands[index];
    bool fits = operand->kind == OPERAND_REGISTER && register_is_vector(operand->reg) == vector;
    return fits && operand->count == count ? operand : NULL;
}

struct step execute_unknown(const struct decoded_operation *decoded, struct wave *wave, uint32_t statement)
{
    uint64_t lanes = wave_exec(wave);
    FOR_EACH_USE(use, decoded->operation.instruction, wave->lanes == 64, OPERAND_WRITTEN)
        for (unsigned i = 0; i < use.count; i++)
            wave_set_unknown(wave, use.first + i, lanes, (struct unknown){UINT64_MAX, statement});
    return step_after(wave, statement);
}
