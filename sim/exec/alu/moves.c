/* Moves that swap two registers, or add M0 to their numbers. */
#include "sim/exec/alu/alu.h"

enum indexing { FIXED, BY_M0, BY_M0_LOW, BY_M0_HIGH };

struct move_form {
    const char *key;
    enum indexing target, source;
    bool swaps;
};

static const struct move_form move_forms[] = {
    {"movrels", FIXED, BY_M0},    {"movreld", BY_M0, FIXED},
    {"movrelsd", BY_M0, BY_M0},   {"movrelsd_2", BY_M0_HIGH, BY_M0_LOW},
    {"swap", FIXED, FIXED, true}, {"swaprel", BY_M0_HIGH, BY_M0_LOW, true},
};

struct move_plan {
    const struct move_form *form;
    struct alu_pass pass;
    unsigned vgpr_end; /* The register after the last that a wave can have. */
};

struct alu_pass alu_move(struct operand_place target, struct operand_place source)
{
    return (struct alu_pass){
        .formula = move_formula,
        .sources = {source},
        .source_count = 1,
        .result = target,
        .type = source.type,
        .scalar = target.kind != PLACE_VECTOR,
    };
}

/* A scalar register may not leave its file: the SGPRs with VCC, or the TTMPs. False if it does. */
static bool add_index(struct operand_place *place, enum indexing indexing, uint32_t m0)
{
    if (indexing == FIXED)
        return true;
    uint64_t reg =
        (uint64_t)place->reg + (indexing == BY_M0 ? m0 : m0 >> (indexing == BY_M0_HIGH ? 16 : 0) & 1023);
    unsigned end = place->reg < REG_TTMP ? REG_TTMP : REG_TTMP + TTMP_COUNT;
    place->reg = MIN(reg, REG_AGPR - 1);
    return place->kind == PLACE_VECTOR || reg + type_words(place->type) <= end;
}

/* Out of range, a source is the first register of its file and a target is not written. */
struct alu_pass moves_resolve(const void *move_plan, const struct wave *wave)
{
    const struct move_plan *plan = move_plan;
    struct alu_pass move = plan->pass;
    if (!add_index(&move.sources[0], plan->form->source, wave->scalar[REG_M0]))
        move.sources[0].reg = REG_SGPR;
    if (!add_index(&move.result, plan->form->target, wave->scalar[REG_M0]))
        move.result = (struct operand_place){0};
    return move;
}

/* False if it is a VGPR that no wave has. */
static bool reach(const struct move_plan *plan, const struct operand_place *place, struct wave *wave)
{
    if (place->kind != PLACE_VECTOR || place->reg >= plan->vgpr_end)
        return place->kind != PLACE_VECTOR;
    wave_grow(wave, place->reg - REG_VGPR + 1);
    return true;
}

/* With M0 unknown, any register from the base on may have been written. */
static void spoil_from(const struct move_plan *plan, const struct operand_place *base, struct wave *wave,
                       uint64_t lanes, struct unknown index)
{
    unsigned end = base->kind == PLACE_VECTOR ? plan->vgpr_end : REG_TTMP;
    for (unsigned reg = base->reg; reg < end; reg++)
        wave_set_unknown(wave, reg, lanes, index);
}

/* A swap of which either side is out of range does nothing. */
void moves_compute(const void *move_plan, struct wave *wave, uint64_t lanes)
{
    const struct move_plan *plan = move_plan;
    const struct move_form *form = plan->form;
    struct unknown index = wave_unknown(wave, REG_M0);
    struct alu_plan moves = {.pass_count = form->swaps ? 2 : 1, .passes = {moves_resolve(plan, wave)}};
    struct alu_pass *forth = &moves.passes[0];
    bool has_source = reach(plan, &forth->sources[0], wave);
    if (!has_source)
        forth->sources[0].reg = REG_VGPR;
    if (form->swaps)
        moves.passes[1] = alu_move(forth->sources[0], forth->result);
    if (reach(plan, &forth->result, wave) && (has_source || !form->swaps))
        alu_compute(&moves, wave, lanes);

    if (!index.lanes)
        return;
    if (form->target != FIXED)
        spoil_from(plan, &plan->pass.result, wave, lanes, index);
    else if (form->source != FIXED)
        place_set_unknown(&plan->pass.result, wave, lanes, index, false);
    if (form->swaps && form->source != FIXED)
        spoil_from(plan, &plan->pass.sources[0], wave, lanes, index);
}

bool moves_decode(const struct decoding *in, struct decoded_operation *out)
{
    const struct move_form *form = move_forms;
    while (!opcode_matches(in->opcode, form->key))
        if (++form == move_forms + G_N_ELEMENTS(move_forms))
            return false;

    const struct operand *operands = in->instruction->operands;
    enum type type = in->opcode->type;
    bool vector = in->opcode->unit == UNIT_VALU;
    struct operand_place target, source;
    if (in->instruction->explicit_count != 2 || in->instruction->modifier_count ||
        !decoding_registers(in, 0, vector, type_words(type)) ||
        ((form->source != FIXED || form->swaps) && !decoding_registers(in, 1, vector, type_words(type))) ||
        !place_decode(&target, &operands[0], type, (struct selection){0}) ||
        !place_decode(&source, &operands[1], type, (struct selection){0}))
        return false;
    struct move_plan plan = {form, alu_move(target, source), REG_VGPR + target_vgprs(out->program->target)};
    out->plan = arena_copy(in->arena, &plan, sizeof plan);
    out->compute = moves_compute;
    return true;
}
