/* Permutes, and reads and writes of single lanes. */
#include "sim/exec/alu/lanes.h"

#include "sim/exec/place.h"

enum { ROW = 16, MAX_LANE_OPERANDS = 4 };

struct lanes_plan {
    struct operand_place operands[MAX_LANE_OPERANDS];
    unsigned parameter;
    uint32_t offset;
    uint32_t op_sel;
};

void gather_from_active(struct lane_gather *gather, uint64_t active, unsigned lane_count)
{
    for (unsigned lane = 0; lane < lane_count; lane++)
        gather->valid &= ~((~active >> gather->from[lane] & 1) << lane);
}

void gather_apply(const struct lane_gather *gather, struct wave *wave, unsigned target, unsigned source,
                  uint64_t lanes)
{
    const uint32_t *from = wave_register(wave, source);
    uint32_t words[MAX_LANES];
    for (unsigned lane = 0; lane < wave->lanes; lane++)
        words[lane] = gather->valid >> lane & 1 ? from[gather->from[lane]] : 0;
    struct operand_place place = place_register(target, U32);
    place_write(&place, wave, lanes, words, NULL);

    if (wave->unknown) {
        struct unknown before = wave->unknown[source], after = {0, before.origin};
        FOR_EACH_LANE(lane, gather->valid & lanes)
            after.lanes |= (before.lanes >> gather->from[lane] & 1) << lane;
        wave_set_unknown(wave, target, lanes, after);
    }
}

/* Makes `lanes` of the result unknown, besides, where `cause` is. */
static void spoil(const struct lanes_plan *plan, struct wave *wave, uint64_t lanes, struct unknown cause)
{
    if (cause.lanes & lanes)
        place_set_unknown(&plan->operands[0], wave, cause.lanes & lanes, cause, true);
}

static void copy_lane(const struct lanes_plan *plan, struct wave *wave, unsigned lane,
                      struct unknown selector)
{
    const struct operand_place *source = &plan->operands[1];
    struct unknown unknown = unknown_within(place_unknown(source, wave), UINT64_C(1) << lane);
    place_set_scalar(&plan->operands[0], wave, wave_register(wave, source->reg)[lane]);
    if (wave->unknown)
        place_set_unknown(&plan->operands[0], wave, UINT64_MAX, unknown_either(unknown, selector), true);
}

static void read_first_lane(const void *plan, struct wave *wave, uint64_t lanes)
{
    copy_lane(plan, wave, lanes ? __builtin_ctzll(lanes) : 0, (struct unknown){0});
}

static void read_lane(const void *lanes_plan, struct wave *wave, G_GNUC_UNUSED uint64_t lanes)
{
    const struct lanes_plan *plan = lanes_plan;
    const struct operand_place *selector = &plan->operands[2];
    copy_lane(plan, wave, place_scalar(selector, wave) & (wave->lanes - 1), place_unknown(selector, wave));
}

static void write_lane(const void *lanes_plan, struct wave *wave, G_GNUC_UNUSED uint64_t lanes)
{
    const struct lanes_plan *plan = lanes_plan;
    const struct operand_place *target = &plan->operands[0], *value = &plan->operands[1],
                               *selector = &plan->operands[2];
    unsigned lane = place_scalar(selector, wave) & (wave->lanes - 1);
    wave_register(wave, target->reg)[lane] = (uint32_t)place_scalar(value, wave);
    if (wave->unknown) {
        place_set_unknown(target, wave, UINT64_C(1) << lane, place_unknown(value, wave), true);
        spoil(plan, wave, UINT64_MAX, place_unknown(selector, wave));
    }
}

/* Within a row, or from the neighbouring row if the parameter is ROW. The positions are the nibbles of two
 * scalars, or each lane's own value of a vector. */
static void permute_rows(const void *lanes_plan, struct wave *wave, uint64_t lanes)
{
    enum { READS_INACTIVE = 1, ZERO_FILLS = 2 };
    const struct lanes_plan *plan = lanes_plan;
    const struct operand_place *low = &plan->operands[2], *high = &plan->operands[3];
    struct unknown selectors = unknown_either(place_unknown(low, wave), place_unknown(high, wave));
    uint64_t nibbles = place_scalar(low, wave) | place_scalar(high, wave) << 32;
    struct lane_gather gather = {.valid = UINT64_MAX};
    for (unsigned lane = 0; lane < wave->lanes; lane++) {
        uint64_t position =
            low->kind == PLACE_VECTOR ? wave_register(wave, low->reg)[lane] : nibbles >> lane % ROW * 4;
        gather.from[lane] = (lane / ROW * ROW ^ plan->parameter) + position % ROW;
    }
    if (!(plan->op_sel & READS_INACTIVE))
        gather_from_active(&gather, lanes, wave->lanes);
    uint64_t written = plan->op_sel & ZERO_FILLS ? lanes : lanes & gather.valid;
    gather_apply(&gather, wave, plan->operands[0].reg, plan->operands[1].reg, written);
    spoil(plan, wave, lanes, selectors);
}

static void swap_halves(const void *lanes_plan, struct wave *wave, uint64_t lanes)
{
    const struct lanes_plan *plan = lanes_plan;
    if (wave->lanes == 32)
        return;
    struct lane_gather gather = {.valid = UINT64_MAX};
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        gather.from[lane] = lane ^ 32;
    gather_apply(&gather, wave, plan->operands[0].reg, plan->operands[1].reg, lanes);
}

/* The upper row of the first register changes places with the lower row of the second. */
static void swap_rows(const void *lanes_plan, struct wave *wave, uint64_t lanes)
{
    const struct lanes_plan *plan = lanes_plan;
    struct lane_gather gather = {.valid = UINT64_MAX};
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        gather.from[lane] = lane ^ ROW;
    gather_apply(&gather, wave, REG_PERMUTED, plan->operands[1].reg, UINT64_MAX);
    gather_apply(&gather, wave, plan->operands[1].reg, plan->operands[0].reg, lanes & low_bits(ROW));
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        gather.from[lane] = lane;
    gather_apply(&gather, wave, plan->operands[0].reg, REG_PERMUTED, lanes & ~low_bits(ROW));
}

enum group_permute { GROUP_BROADCAST, GROUP_UP, GROUP_DOWN, GROUP_XOR };

/* Within groups whose width is a power of two. A lane whose partner would be past its group keeps its value.
 */
static void permute_groups(const void *lanes_plan, struct wave *wave, uint64_t lanes)
{
    const struct lanes_plan *plan = lanes_plan;
    struct unknown selectors =
        unknown_either(place_unknown(&plan->operands[2], wave), place_unknown(&plan->operands[3], wave));
    uint64_t amount = place_scalar(&plan->operands[2], wave), width = place_scalar(&plan->operands[3], wave);
    width = CLAMP(width, 1, wave->lanes);
    struct lane_gather gather = {.valid = UINT64_MAX};
    for (unsigned lane = 0; lane < wave->lanes; lane++) {
        uint64_t first = lane / width * width, end = MIN(first + width, wave->lanes);
        const uint64_t partners[] = {first + amount % width, lane - first >= amount ? lane - amount : lane,
                                     lane + amount, lane ^ amount};
        gather.from[lane] = partners[plan->parameter] < end ? partners[plan->parameter] : lane;
    }
    gather_apply(&gather, wave, plan->operands[0].reg, plan->operands[1].reg, lanes);
    spoil(plan, wave, lanes, selectors);
}

/* The DS permutes name lanes by byte addresses. */
static unsigned addressed_lane(const struct lanes_plan *plan, const struct wave *wave, unsigned lane)
{
    return (wave_register(wave, plan->operands[1].reg)[lane] + plan->offset) / 4 & (wave->lanes - 1);
}

/* The parameter says whether inactive lanes can be read. */
static void pull(const void *lanes_plan, struct wave *wave, uint64_t lanes)
{
    const struct lanes_plan *plan = lanes_plan;
    struct unknown addresses = place_unknown(&plan->operands[1], wave);
    struct lane_gather gather = {.valid = UINT64_MAX};
    for (unsigned lane = 0; lane < wave->lanes; lane++)
        gather.from[lane] = addressed_lane(plan, wave, lane);
    if (!plan->parameter)
        gather_from_active(&gather, lanes, wave->lanes);
    gather_apply(&gather, wave, plan->operands[0].reg, plan->operands[2].reg, lanes);
    spoil(plan, wave, lanes, addresses);
}

/* Of several lanes that push to one, the highest wins. */
static void push(const void *lanes_plan, struct wave *wave, uint64_t lanes)
{
    const struct lanes_plan *plan = lanes_plan;
    struct unknown addresses = unknown_within(place_unknown(&plan->operands[1], wave), lanes);
    struct lane_gather gather = {0};
    FOR_EACH_LANE(lane, lanes) {
        unsigned target = addressed_lane(plan, wave, lane);
        gather.from[target] = lane;
        gather.valid |= UINT64_C(1) << target;
    }
    gather_apply(&gather, wave, plan->operands[0].reg, plan->operands[2].reg, lanes);
    spoil(plan, wave, addresses.lanes ? lanes : 0, (struct unknown){UINT64_MAX, addresses.origin});
}

/* The position among 32 lanes that position `at` reads. */
static unsigned swizzled(uint32_t pattern, unsigned at)
{
    enum { QUAD_MODE = 0x8000, ROTATE_MODE = 0xc000, FFT_MODE = 0xe000, ROTATE_RIGHT = 0x400 };
    unsigned mask = pattern & 31, second = pattern >> 5 & 31;
    if (pattern >= FFT_MODE) {
        unsigned reversed = 0;
        for (unsigned bit = 0; bit < 5; bit++)
            reversed = reversed << 1 | (at >> bit & 1);
        return reversed >> __builtin_popcount(mask) | (at & mask);
    }
    if (pattern >= ROTATE_MODE)
        return (at & mask) | ((pattern & ROTATE_RIGHT ? at - second : at + second) & ~mask & 31);
    if (pattern >= QUAD_MODE)
        return (at & ~3U) | (pattern >> 2 * (at & 3) & 3);
    return ((at & mask) | second) ^ (pattern >> 10 & 31);
}

static void swizzle(const void *lanes_plan, struct wave *wave, uint64_t lanes)
{
    const struct lanes_plan *plan = lanes_plan;
    struct lane_gather gather = {.valid = UINT64_MAX};
    for (unsigned lane = 0; lane < wave->lanes; lane++)
        gather.from[lane] = (lane & 32) | swizzled(plan->offset, lane & 31);
    gather_from_active(&gather, lanes, wave->lanes);
    gather_apply(&gather, wave, plan->operands[0].reg, plan->operands[1].reg, lanes);
}

static const struct lanes_form {
    const char *key;
    const char *operands; /* A letter each: v for a vector register, s for anything else. */
    computation *compute;
    unsigned parameter;
} lanes_forms[] = {
    {"v_readfirstlane_b32", "sv", read_first_lane},
    {"v_readlane_b32", "svs", read_lane},
    {"v_writelane_b32", "vss", write_lane},
    {"v_permlane16_b32", "vvss", permute_rows},
    {"v_permlanex16_b32", "vvss", permute_rows, ROW},
    {"v_permlane16_var_b32", "vvv", permute_rows},
    {"v_permlanex16_var_b32", "vvv", permute_rows, ROW},
    {"v_permlane64_b32", "vv", swap_halves},
    {"v_permlane16_swap_b32", "vv", swap_rows},
    {"v_permlane_bcast_b32", "vvss", permute_groups, GROUP_BROADCAST},
    {"v_permlane_up_b32", "vvss", permute_groups, GROUP_UP},
    {"v_permlane_down_b32", "vvss", permute_groups, GROUP_DOWN},
    {"v_permlane_xor_b32", "vvss", permute_groups, GROUP_XOR},
    {"ds_bpermute_b32", "vvv", pull},
    {"ds_bpermute_fi_b32", "vvv", pull, true},
    {"ds_permute_b32", "vvv", push},
    {"ds_swizzle_b32", "vv", swizzle},
};

bool lanes_decode(const struct decoding *in, struct decoded_operation *out)
{
    const struct instruction *instruction = in->instruction;
    const struct lanes_form *form = lanes_forms;
    while (!opcode_matches(in->opcode, form->key))
        if (++form == lanes_forms + G_N_ELEMENTS(lanes_forms))
            return false;
    if (instruction->explicit_count != strlen(form->operands))
        return false;

    struct lanes_plan plan = {
        .parameter = form->parameter,
        .offset = instruction_modifier(instruction, MODIFIER_OFFSET, 0),
        .op_sel = instruction_modifier(instruction, MODIFIER_OP_SEL, 0),
    };
    for (unsigned i = 0; i < instruction->explicit_count; i++)
        if (!place_decode(&plan.operands[i], &instruction->operands[i], U32, (struct selection){0}) ||
            (plan.operands[i].kind == PLACE_VECTOR) != (form->operands[i] == 'v'))
            return false;
    out->plan = arena_copy(in->arena, &plan, sizeof plan);
    out->compute = form->compute;
    return true;
}
