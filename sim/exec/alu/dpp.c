/* Data-parallel primitives: a modifier that permutes the lanes of an instruction's first source. */
#include "sim/exec/alu/lanes.h"

enum { ROW = 16, BANK = 4, OUT_OF_ROW = -1 };

struct dpp {
    struct lane_gather gather;
    unsigned source;
    uint64_t enabled;    /* By row_mask and bank_mask. */
    bool reads_inactive; /* fi */
    bool zero_fills;     /* A lane with no source takes zero, as opposed to being left alone. */
};

/* The position in its row that position `at` reads. */
static int source_position(struct modifier pattern, int at)
{
    int amount = pattern.value & (ROW - 1);
    switch (pattern.id) {
    case MODIFIER_QUAD_PERM:
        return (at & ~3) | (pattern.value >> 2 * (at & 3) & 3);
    case MODIFIER_DPP8:
        return (at & ~7) | (pattern.value >> 3 * (at & 7) & 7);
    case MODIFIER_ROW_SHL:
        return at + amount < ROW ? at + amount : OUT_OF_ROW;
    case MODIFIER_ROW_SHR:
        return at >= amount ? at - amount : OUT_OF_ROW;
    case MODIFIER_ROW_ROR:
        return (at + ROW - amount) % ROW;
    case MODIFIER_ROW_MIRROR:
        return at ^ (ROW - 1);
    case MODIFIER_ROW_HALF_MIRROR:
        return at ^ (ROW / 2 - 1);
    case MODIFIER_ROW_SHARE:
        return amount;
    default:
        return at ^ amount; /* row_xmask */
    }
}

static const struct dpp *dpp_new(const struct decoding *in, struct modifier pattern, unsigned source)
{
    const struct instruction *instruction = in->instruction;
    struct dpp *dpp = ARENA_NEW(in->arena, struct dpp, 1);
    dpp->source = source;
    dpp->reads_inactive = instruction_modifier(instruction, MODIFIER_FI, 0);
    dpp->zero_fills =
        pattern.id == MODIFIER_DPP8 || instruction_modifier(instruction, MODIFIER_BOUND_CTRL, -1) >= 0;
    uint32_t rows = instruction_modifier(instruction, MODIFIER_ROW_MASK, -1);
    uint32_t banks = instruction_modifier(instruction, MODIFIER_BANK_MASK, -1);
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        int position = source_position(pattern, lane % ROW);
        dpp->enabled |= (uint64_t)(rows >> lane / ROW & banks >> lane % ROW / BANK & 1) << lane;
        if (position != OUT_OF_ROW) {
            dpp->gather.from[lane] = lane / ROW * ROW + position;
            dpp->gather.valid |= UINT64_C(1) << lane;
        }
    }
    return dpp;
}

const struct instruction *dpp_decode(const struct decoding *in, const struct dpp **dpp)
{
    const struct instruction *instruction = in->instruction;
    const struct modifier *pattern = instruction_dpp_pattern(instruction);
    if (!pattern)
        return instruction;

    unsigned first = 0;
    while (first < instruction->explicit_count && (instruction->operands[first].flags & OPERAND_WRITTEN))
        first++;
    bool of_older_target = pattern->id > MODIFIER_ROW_XMASK && pattern->id < MODIFIER_DPP8;
    if (of_older_target || !decoding_registers(in, first, true, 1))
        return NULL;
    *dpp = dpp_new(in, *pattern, instruction->operands[first].reg);

    struct instruction *permuted = arena_copy(in->arena, instruction, sizeof *instruction);
    struct operand *operands =
        arena_copy(in->arena, instruction->operands, instruction->operand_count * sizeof *operands);
    operands[first].reg = REG_PERMUTED;
    permuted->operands = operands;
    return permuted;
}

uint64_t dpp_apply(const struct dpp *dpp, struct wave *wave, uint64_t lanes)
{
    struct lane_gather gather = dpp->gather;
    if (!dpp->reads_inactive && lanes != wave_all_lanes(wave))
        gather_from_active(&gather, lanes, wave->lanes);
    gather_apply(&gather, wave, REG_PERMUTED, dpp->source, wave_all_lanes(wave));
    return lanes & dpp->enabled & (dpp->zero_fills ? UINT64_MAX : gather.valid);
}
