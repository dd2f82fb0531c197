#include "sim/run/races/intent/trails.h"

#include "isa/register_uses.h"
#include "sim/exec/access.h"
#include "sim/exec/fields.h"

/* A value that has passed through so many instructions, such as a term of a long sum, counts as used. */
enum { MAX_STEPS = 256 };

static void hold(struct value_trail *trail, unsigned reg, uint64_t lanes)
{
    unsigned i = 0;
    while (i < trail->holder_count && trail->holders[i].reg != reg)
        i++;
    if (i == MAX_HOLDERS || reg == REG_EXEC || reg == REG_EXEC + 1 || reg == REG_M0)
        trail->unused &= ~lanes;
    else if (i == trail->holder_count)
        trail->holders[trail->holder_count++] = (struct value_holder){reg, lanes};
    else
        trail->holders[i].lanes |= lanes;
}

static bool drop_empty_holders(struct value_trail *trail)
{
    unsigned kept = 0;
    if (trail->is_scalar && trail->unused != UINT64_MAX)
        trail->unused = 0;
    trail->digest = (struct register_digest){UINT64_C(1) << REG_ANY % 64};
    for (const struct value_holder *holder = trail->holders; holder < trail->holders + trail->holder_count;
         holder++)
        if (holder->lanes & trail->unused) {
            *(register_is_vector(holder->reg) ? &trail->digest.vector : &trail->digest.scalar) |=
                UINT64_C(1) << holder->reg % 64;
            if (holder->reg >= REG_COUNT)
                trail->digest = (struct register_digest){UINT64_MAX, UINT64_MAX};
            trail->holders[kept++] = *holder;
        }
    trail->holder_count = kept;
    return kept > 0;
}

bool load_can_be_followed(const struct instruction *instruction)
{
    return instruction->opcode->action == ACTION_LOAD && instruction->has_result &&
           !(instruction->opcode->traits & (OPCODE_TRANSPOSES | OPCODE_FORMATTED));
}

struct value_trail trail_new(unsigned reg, uint64_t lanes)
{
    struct value_trail trail = {.is_scalar = !register_is_vector(reg), .unused = lanes};
    hold(&trail, reg, lanes);
    drop_empty_holders(&trail);
    return trail;
}

static uint64_t lanes_held_in(const struct value_trail *trail, unsigned first, unsigned count)
{
    uint64_t lanes = 0;
    for (unsigned i = 0; i < trail->holder_count; i++)
        lanes |= trail->holders[i].reg - first < count ? trail->holders[i].lanes : 0;
    return lanes;
}

/* The lanes in which the other source of an AND or an OR of lane masks leaves the result open. Two values in
 * doubt must not excuse each other. */
static uint64_t lanes_left_open(const struct value_trail *trail, const struct instruction *half,
                                unsigned index, const struct wave *wave, const GArray *all)
{
    enum stem stem = half->opcode->stem;
    const struct operand *other = &half->operands[3 - index];
    if (trail->is_scalar || other->count != wave->lanes / 32)
        return UINT64_MAX;
    bool is_negated = index == 1 && (stem == STEM_AND_NOT1 || stem == STEM_OR_NOT1);
    uint64_t ones = is_negated ? ~wave_mask(wave, other->reg) : wave_mask(wave, other->reg);
    uint64_t open = stem == STEM_AND || stem == STEM_AND_NOT1 ? ones : ~ones;
    for (unsigned i = 0; i < all->len; i++)
        open |= lanes_held_in(&g_array_index(all, struct value_trail, i), other->reg, other->count);
    return open;
}

/* The lanes in which the instruction's result depends on the operand. */
static uint64_t lanes_taking(const struct value_trail *trail, const struct operand_use *use,
                             const struct wave *wave, const GArray *all)
{
    const struct instruction *half = use->half;
    enum stem stem = half->opcode->stem;
    unsigned index = use->operand - half->operands;
    if (index != 1 && index != 2)
        return UINT64_MAX;
    if (stem == STEM_CSELECT)
        return (index == 1) == (wave->scalar[REG_SCC] != 0) ? UINT64_MAX : 0;
    if (half->opcode->unit == UNIT_SALU &&
        (stem == STEM_AND || stem == STEM_OR || stem == STEM_AND_NOT1 || stem == STEM_OR_NOT1))
        return lanes_left_open(trail, half, index, wave, all);
    const struct operand *choice = half->explicit_count > 3 ? &half->operands[3] : NULL;
    if (stem != STEM_CNDMASK || (choice && choice->kind != OPERAND_REGISTER))
        return UINT64_MAX;
    uint64_t chosen = wave_mask(wave, choice ? choice->reg : REG_VCC);
    return index == 2 ? chosen : ~chosen;
}

static bool works_on_masks(const struct instruction *half, const struct wave *wave)
{
    enum stem stem = half->opcode->stem;
    return (stem == STEM_MOV || (stem >= STEM_AND && stem <= STEM_OR_NOT1)) &&
           half->operands[0].count == wave->lanes / 32;
}

/* Whether the operand is a lane mask that each lane takes its own bit of. */
static bool is_lane_mask(const struct operand_use *use)
{
    enum stem stem = use->half->opcode->stem;
    return (stem == STEM_CNDMASK || stem == STEM_ADD_CARRY || stem == STEM_SUB_BORROW) &&
           ((use->operand->flags & OPERAND_HIDDEN) ||
            use->operand - use->half->operands == (stem == STEM_CNDMASK ? 3 : 4));
}

/* Whether what each lane reads of the operand goes to that lane's results alone. */
static bool keeps_lanes_apart(const struct value_trail *trail, const struct operand_use *use,
                              const struct wave *wave)
{
    const struct opcode *opcode = use->half->opcode;
    if (trail->is_scalar || (opcode->traits & OPCODE_INDEXED))
        return trail->is_scalar;
    if (opcode->unit == UNIT_SALU)
        return works_on_masks(use->half, wave);
    return !instruction_crosses_lanes(use->half) && (register_is_vector(use->first) || is_lane_mask(use));
}

/* Returns the lanes in which this half of an instruction passes the value on to its results. */
static uint64_t read_by(struct value_trail *trail, const struct instruction *half, const struct wave *wave,
                        const GArray *all)
{
    const struct opcode *opcode = half->opcode;
    if (trail->may_be_compared && (opcode->stem == STEM_CMP || opcode->stem == STEM_CMPX))
        return 0;
    bool only_computes =
        (opcode->unit == UNIT_SALU || (opcode->unit == UNIT_VALU && !instruction_crosses_lanes(half))) &&
        opcode->action <= ACTION_DOUBLE;
    bool reads_all =
        opcode->unit == UNIT_SALU || (opcode->traits & OPCODE_TRANSPOSES) || instruction_crosses_lanes(half);
    uint64_t read = 0;
    FOR_EACH_USE(use, half, wave->lanes == MAX_LANES, OPERAND_READ) {
        uint64_t held =
            opcode->traits & OPCODE_INDEXED ? UINT64_MAX : lanes_held_in(trail, use.first, use.count);
        if (use.half != half || !held)
            continue;
        uint64_t active =
            reads_all || (trail->is_scalar && !register_is_vector(use.first)) ? UINT64_MAX : wave_exec(wave);
        if (keeps_lanes_apart(trail, &use, wave))
            read |= held & active & lanes_taking(trail, &use, wave, all);
        else
            trail->unused &= ~held;
    }
    if (read && (!only_computes || ++trail->steps > MAX_STEPS))
        trail->unused &= ~read;
    return trail->is_scalar && read ? trail->unused : read & trail->unused;
}

/* The lanes in which nothing is left of what the register held. */
static uint64_t lanes_overwritten(const struct operand_use *use, const struct wave *wave)
{
    const struct opcode *opcode = use->half->opcode;
    if (operand_halves(use->operand) != HALF_BOTH || (use->operand->flags & OPERAND_READ) ||
        (opcode->traits & (OPCODE_INDEXED | OPCODE_D16)) || opcode->stem == STEM_CMOV ||
        opcode->stem == STEM_CMOVK)
        return 0;
    if (!register_is_vector(use->first))
        return UINT64_MAX;
    return instruction_crosses_lanes(use->half) ||
                   (opcode->unit == UNIT_VALU && type_bits(opcode->type) == 16)
               ? 0
               : wave_exec(wave);
}

/* Through registers only. */
static bool trail_follow(struct value_trail *trail, const struct instruction *instruction,
                         const struct wave *wave, const GArray *all)
{
    uint64_t passed[] = {read_by(trail, instruction, wave, all),
                         instruction->dual ? read_by(trail, instruction->dual, wave, all) : 0};
    FOR_EACH_USE(use, instruction, wave->lanes == MAX_LANES, OPERAND_WRITTEN) {
        for (unsigned i = 0; i < trail->holder_count; i++)
            if (use_covers(&use, trail->holders[i].reg))
                trail->holders[i].lanes &= ~lanes_overwritten(&use, wave);
        /* SCC is how scalar code compares a result with zero. */
        bool is_comparison = trail->may_be_compared && use.first == REG_SCC;
        for (unsigned k = 0; passed[use.half != instruction] && !is_comparison && k < use.count; k++)
            hold(trail, use.first + k,
                 passed[use.half != instruction] &
                     (register_is_vector(use.first) ? wave_exec(wave) : UINT64_MAX));
    }
    return drop_empty_holders(trail);
}

static void let_go(struct value_trail *trail, unsigned reg, uint64_t lanes)
{
    for (unsigned i = 0; i < trail->holder_count; i++)
        trail->holders[i].lanes &= trail->holders[i].reg == reg ? ~lanes : UINT64_MAX;
}

static unsigned scratch_word(uint64_t address)
{
    return REG_COUNT + (uint32_t)address / 4;
}

/* An access that is no plain move of words uses what it reads, and overwrites nothing for sure. */
static void use_words_read(struct value_trail *trail, const struct access *access)
{
    const struct access_part *part = &access->parts[0];
    FOR_EACH_LANE(lane, part->lanes[SPACE_SCRATCH]) {
        unsigned first = scratch_word(part->address[lane]),
                 last = scratch_word(part->address[lane] + access->size - 1);
        trail->unused &= ~(lanes_held_in(trail, first, last - first + 1) & UINT64_C(1) << lane);
    }
}

static bool moves_whole_words(const struct access *access, struct moved_registers moved)
{
    uint64_t bits = 0;
    FOR_EACH_LANE(lane, access->parts[0].lanes[SPACE_SCRATCH])
        bits |= access->parts[0].address[lane];
    return moved.count > 0 && bits % 4 == 0;
}

bool trail_follow_operation(struct value_trail *trail, const struct operation *operation, struct wave *wave,
                            const GArray *all)
{
    enum unit unit = operation->instruction->opcode->unit;
    struct access access;
    if (!operation->accesses_memory || (unit != UNIT_SCRATCH && unit != UNIT_FLAT) ||
        access_describe(operation, wave, &access).lanes)
        return trail_follow(trail, operation->instruction, wave, all);
    struct moved_registers moved = operation_moved_registers(operation);
    bool is_load = operation->access.returns;
    if (!moves_whole_words(&access, moved)) {
        if (is_load)
            use_words_read(trail, &access);
        return trail_follow(trail, operation->instruction, wave, all);
    }

    /* What is moved is taken out of the instruction's sight, and put back afterwards. */
    const struct access_part *part = &access.parts[0];
    uint64_t moving[MAX_ACCESS_WORDS] = {0};
    for (unsigned word = 0; word < moved.count; word++) {
        FOR_EACH_LANE(lane, part->lanes[SPACE_SCRATCH]) {
            unsigned slot = scratch_word(part->address[lane]) + word;
            moving[word] |= lanes_held_in(trail, is_load ? slot : moved.first + word, 1) & UINT64_C(1)
                                                                                               << lane;
            if (!is_load)
                let_go(trail, slot, UINT64_C(1) << lane);
        }
        if (!is_load)
            let_go(trail, moved.first + word, moving[word]);
    }
    trail_follow(trail, operation->instruction, wave, all);
    for (unsigned word = 0; word < moved.count; word++)
        FOR_EACH_LANE(lane, moving[word]) {
            hold(trail, moved.first + word, UINT64_C(1) << lane);
            hold(trail, scratch_word(part->address[lane]) + word, UINT64_C(1) << lane);
        }
    return drop_empty_holders(trail);
}
