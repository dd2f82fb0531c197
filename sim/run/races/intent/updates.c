#include "sim/run/races/intent/updates.h"

#include "isa/register_uses.h"

enum { STATEMENTS_SEARCHED = 200 };

/* Doing these twice is not the same as doing them once. */
static bool accumulates(enum stem stem)
{
    static const enum stem stems[] = {STEM_ADD,  STEM_ADDK, STEM_ADD3,    STEM_SUB, STEM_SUBREV,
                                      STEM_MUL,  STEM_MULK, STEM_MAD,     STEM_MAC, STEM_FMA,
                                      STEM_FMAC, STEM_XOR,  STEM_LSHL_ADD};
    for (size_t i = 0; i < G_N_ELEMENTS(stems); i++)
        if (stem == stems[i])
            return true;
    return false;
}

enum derivation { NOT_DERIVED, COPIED, ACCUMULATED };

static enum derivation derivation_of(const uint8_t *registers, const struct instruction *half, bool wave64)
{
    enum derivation most = NOT_DERIVED;
    FOR_EACH_USE(use, half, wave64, OPERAND_READ)
        for (unsigned k = 0; use.half == half && k < use.count; k++)
            most = MAX(most, registers[use.first + k]);
    return most;
}

static void derive(uint8_t *registers, const struct instruction *instruction, bool wave64)
{
    enum derivation sources[] = {derivation_of(registers, instruction, wave64),
                                 instruction->dual ? derivation_of(registers, instruction->dual, wave64)
                                                   : NOT_DERIVED};
    FOR_EACH_USE(use, instruction, wave64, OPERAND_WRITTEN) {
        const struct opcode *opcode = use.half->opcode;
        bool passes =
            opcode->unit == UNIT_SALU || (opcode->unit == UNIT_VALU && register_is_vector(use.first) &&
                                          !instruction_crosses_lanes(use.half));
        enum derivation source =
            passes && !(use.operand->flags & OPERAND_HIDDEN) ? sources[use.half != instruction] : NOT_DERIVED;
        memset(&registers[use.first], source && accumulates(opcode->stem) ? ACCUMULATED : source, use.count);
    }
}

bool stores_update_of(const struct code *code, uint32_t load, uint32_t store)
{
    if (store - load > STATEMENTS_SEARCHED)
        return false;
    const struct statement *statements = code->program->statements;
    bool wave64 = code->rules.wave64;
    uint8_t registers[REG_COUNT] = {0};
    FOR_EACH_USE(use, statements[load].instruction, wave64, OPERAND_WRITTEN)
        memset(&registers[use.first], COPIED, use.count);
    for (uint32_t i = load + 1; i < store; i++)
        derive(registers, statements[i].instruction, wave64);
    return derivation_of(registers, statements[store].instruction, wave64) == ACCUMULATED;
}
