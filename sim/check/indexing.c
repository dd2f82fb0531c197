#include "sim/check/indexing.h"

#include "isa/indexing.h"
#include "isa/vgpr_banks.h"
#include "sim/check/paths/values.h"

/* The longest array that LLVM keeps in registers. */
enum { LONGEST_ARRAY = 32 };

/* Whether an index from the set, other than 0, brings the operand to the claim. */
static bool may_reach(const struct claim *claim, const struct operand *operand, unsigned base,
                      struct numbers indices)
{
    if (!claim->count || (claim->hold == HOLD_SOURCES && !(operand->flags & OPERAND_WRITTEN)) ||
        register_is_vector(claim->reg) != register_is_vector(base) ||
        (claim->reg >= REG_AGPR) != (base >= REG_AGPR) || claim->reg < base + operand->count ||
        claim->statement == NO_STATEMENT)
        return false;
    uint32_t nearest = claim->reg - base - operand->count + 1;
    return !numbers_are_none(
        numbers_intersect(indices, numbers_between(nearest, claim->reg + claim->count - 1 - base)));
}

/* Compilers wait for the indexed array alone, and nothing says how far that extends. */
static void warn(struct inspection *inspection, const struct scoreboard *board, uint32_t statement,
                 const struct operand *operand, struct numbers indices)
{
    const struct instruction *instruction = instruction_at(inspection, statement);
    unsigned base = banked_register(instruction, operand, board->vgpr_msbs);
    struct claim nearest = {.reg = REG_COUNT};
    for (uint32_t i = 0; i < board->count; i++) {
        struct claim claim = board->claims[i];
        if (claim.reg < nearest.reg && inspection->rules.streams[claim.stream].counter != COUNTER_VA_VDST &&
            may_reach(&claim, operand, base, indices) &&
            board->judge->may_be_pending(board->judge->context, &claim, statement))
            nearest = claim;
    }
    if (!nearest.count)
        return;
    struct register_name pending = register_name(nearest.reg, nearest.count);
    struct finding *finding =
        inspection_report(inspection, &rule_indexed_register, statement, operand,
                          "%s adds an index that is not known to %s, and may reach %s while that is pending",
                          instruction->opcode->name, register_name(base, operand->count).text, pending.text);
    if (!finding)
        return;
    finding_add_note(finding, inspection->program, nearest.statement, "%s may be pending from here",
                     pending.text);
    if (nearest.reg >= base + LONGEST_ARRAY)
        finding->severity = SEVERITY_NOTE;
}

uint32_t indexing_observe(struct inspection *inspection, const struct scoreboard *board, uint32_t statement)
{
    const struct instruction *instruction = instruction_at(inspection, statement);
    if (instruction->opcode->stem == STEM_GPR_IDX_ON || !(board->holds_registers || board->expert_mode))
        return 0;
    const struct value *in_m0 = value_of_register(inspection, statement, REG_M0);
    struct numbers m0 = value_numbers(inspection, in_m0, UINT32_MAX);
    uint32_t known = m0.ones;
    for (const struct operand *operand = instruction->operands;
         operand < instruction->operands + instruction->explicit_count; operand++) {
        uint32_t bits =
            index_bits_of(instruction, operand, board->indexes_vgprs ? ~m0.zeros >> GPR_INDEX_MODE_SHIFT : 0);
        bool is_sure = bits == index_bits_of(instruction, operand,
                                             board->indexes_vgprs ? m0.ones >> GPR_INDEX_MODE_SHIFT : 0);
        if (!bits || (is_sure && !(bits & ~(m0.zeros | m0.ones))))
            continue;
        struct numbers field = bits == UINT32_MAX ? m0 : value_numbers(inspection, in_m0, bits);
        warn(inspection, board, statement, operand,
             numbers_shift_right(field, numbers_just(__builtin_ctz(bits))));
        known &= ~bits;
    }
    return known;
}
