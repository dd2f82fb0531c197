#include "sim/check/hazards/dependence.h"

#include "sim/check/hazards/classes.h"

static const empty_words ALL_WORDS = UINT32_MAX;

enum dependence {
    ON_ANY,  /* Arithmetic: one source that means nothing spoils the result. */
    ON_ALL,  /* It merges parts of its sources, so one that means something may be all that is used. */
    ON_MASK, /* It chooses between two sources. */
    ON_NONE,
};

static enum dependence dependence_of(const struct opcode *opcode)
{
    switch (opcode->stem) {
    case STEM_CNDMASK:
    case STEM_CSELECT:
        return ON_MASK;
    case STEM_MOVRELS:
    case STEM_MOVRELD:
    case STEM_MOVRELSD:
    case STEM_SWAP:
    case STEM_PERMLANE_SWAP:
    case STEM_WRITELANE:
        return ON_NONE;
    case STEM_OR:
    case STEM_OR3:
    case STEM_OR_NOT0:
    case STEM_OR_NOT1:
    case STEM_NOR:
    case STEM_AND_OR:
    case STEM_LSHL_OR:
    case STEM_BFI:
    case STEM_PERM:
    case STEM_ALIGNBIT:
    case STEM_ALIGNBYTE:
    case STEM_BITOP2:
    case STEM_BITOP3:
    case STEM_PACK_LL:
    case STEM_PACK_LH:
    case STEM_PACK_HL:
    case STEM_PACK_HH:
    case STEM_CVT_PK:
    case STEM_CVT_SCALE:
    case STEM_CMOV:
    case STEM_CMOVK:
    case STEM_BITSET0:
    case STEM_BITSET1:
        return ON_ALL;
    case STEM_OTHER:
        return opcode->action == ACTION_TRANSCENDENTAL || type_is_float(opcode->type) ? ON_ANY : ON_ALL;
    default:
        return ON_ANY;
    }
}

static bool accumulates(enum stem stem)
{
    return stem == STEM_MAC || stem == STEM_FMAC || stem == STEM_DOT_ACCUMULATE || stem == STEM_SMFMAC ||
           stem == STEM_SWMMAC || stem == STEM_ADDK || stem == STEM_MULK;
}

/* x ^ x, x - x, x == x, x & 0 and x * 0 are ways to make a constant. */
static bool is_constant_idiom(const struct instruction *instruction)
{
    enum stem stem = instruction->opcode->stem;
    if (instruction->explicit_count < 2)
        return false;
    const struct operand *a = &instruction->operands[instruction->explicit_count - 2], *b = a + 1;
    if (stem == STEM_AND || stem == STEM_MUL)
        return (a->kind == OPERAND_INTEGER && a->integer == 0) ||
               (b->kind == OPERAND_INTEGER && b->integer == 0);
    bool cancels = stem == STEM_XOR || stem == STEM_XNOR || stem == STEM_SUB || stem == STEM_SUBREV ||
                   stem == STEM_AND_NOT1 || stem == STEM_CMP || stem == STEM_CMPX;
    return cancels && !(a->flags & OPERAND_WRITTEN) && a->count && a->reg == b->reg && b->count;
}

/* The words of the result that one source spoils. `index` counts from the first source. */
static empty_words spoiled_by(const struct instruction *instruction, const struct operand *source,
                              unsigned index, empty_words empty, unsigned width)
{
    const struct opcode *opcode = instruction->opcode;
    if ((opcode->traits & OPCODE_PACKED) && width == 2) {
        unsigned low = instruction_modifier(instruction, MODIFIER_OP_SEL, 0) >> index & 1,
                 high = instruction_modifier(instruction, MODIFIER_OP_SEL_HI, -1) >> index & 1;
        /* Only the first word of a scalar pair is read, and v_pk_mov takes one word from each source. */
        if (!register_is_vector(source->reg) || opcode->stem == STEM_PACKED_MOV)
            return empty == 3 && opcode->stem != STEM_PACKED_MOV ? ALL_WORDS : 0;
        return (empty >> low & 1) | (empty >> high & 1) << 1;
    }
    if (opcode->stem == STEM_MOV && width > 1)
        return empty;
    bool uses_every_word = opcode->action == ACTION_MATRIX || opcode->source_type == F64;
    return (uses_every_word ? empty != 0 : width && empty == ALL_WORDS >> (32 - width)) ? ALL_WORDS : 0;
}

empty_words empty_results(const struct instruction *instruction, const empty_words *operands, bool wave64)
{
    enum dependence dependence = dependence_of(instruction->opcode);
    if (dependence == ON_NONE || is_constant_idiom(instruction))
        return 0;
    empty_words any = 0, all = ALL_WORDS, by_mask = 0, kept = ALL_WORDS;
    unsigned sources = 0;
    for (unsigned i = 0; i < instruction->operand_count; i++) {
        const struct operand *operand = &instruction->operands[i];
        bool is_result = operand->flags & OPERAND_WRITTEN, is_hidden = operand->flags & OPERAND_HIDDEN;
        /* What a write to a part of a register leaves alone may mean something. */
        if (i == 0 && is_result && (operand->flags & (OPERAND_READ | OPERAND_LOW | OPERAND_HIGH)) &&
            !accumulates(instruction->opcode->stem))
            kept = operands[0];
        if ((is_result &&
             (!(operand->flags & OPERAND_READ) || (i == 0 && !accumulates(instruction->opcode->stem)))) ||
            operand->kind == OPERAND_NULL ||
            (is_hidden && operand->reg != REG_SCC && operand->reg != REG_VCC))
            continue;
        empty_words spoiled =
            spoiled_by(instruction, operand, sources, operands[i], operand_width(operand, wave64));
        sources += !is_result;
        any |= spoiled;
        if (dependence == ON_MASK && (is_hidden || operand == lane_mask_of(instruction)) && sources > 2)
            by_mask = spoiled;
        else
            all &= spoiled;
    }
    return kept & any & (dependence == ON_ANY ? ALL_WORDS : all | by_mask);
}
