/* Moves that swap two registers, or add M0 to their numbers. */
#include "sim/exec/alu.h"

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

/* False if that leaves the register file. */
static bool add_index(struct operand_place *place, enum indexing indexing, struct wave *wave)
{
    if (indexing == FIXED)
        return true;
    uint32_t m0 = wave->scalar[REG_M0];
    uint64_t reg =
        (uint64_t)place->reg + (indexing == BY_M0 ? m0 : m0 >> (indexing == BY_M0_HIGH ? 16 : 0) & 1023);
    bool vector = place->kind == PLACE_VECTOR;
    bool inside = reg + type_words(place->type) <= (vector ? REG_VGPR + MAX_VGPRS : REG_TTMP);
    place->reg = inside ? reg : vector ? REG_VGPR : REG_SGPR;
    if (vector)
        wave_grow(wave, place->reg - REG_VGPR + 1);
    return inside;
}

/* With M0 unknown, any register from the base on may have been written. */
static void spoil_from(const struct operand_place *base, struct wave *wave, uint64_t lanes,
                       struct unknown index)
{
    unsigned end = base->kind == PLACE_VECTOR ? REG_VGPR + MAX_VGPRS : REG_TTMP;
    for (unsigned reg = base->reg; reg < end; reg++)
        wave_set_unknown(wave, reg, lanes, index);
}

/* Out of range, a source is the first register of its file and a target is not written. */
static void move(const void *move_plan, struct wave *wave, uint64_t lanes)
{
    const struct move_plan *plan = move_plan;
    const struct move_form *form = plan->form;
    struct unknown index = wave_unknown(wave, REG_M0);
    struct alu_plan moves = {.pass_count = form->swaps ? 2 : 1, .passes = {plan->pass, plan->pass}};
    struct alu_pass *forth = &moves.passes[0], *back = &moves.passes[1];
    bool source_inside = add_index(&forth->sources[0], form->source, wave);
    bool target_inside = add_index(&forth->result, form->target, wave);
    back->result = source_inside ? forth->sources[0] : (struct operand_place){0};
    back->sources[0] = forth->result;
    if (!target_inside)
        forth->result = (struct operand_place){0};
    alu_compute(&moves, wave, lanes);

    if (!index.lanes)
        return;
    if (form->target != FIXED)
        spoil_from(&plan->pass.result, wave, lanes, index);
    else if (form->source != FIXED)
        place_set_unknown(&plan->pass.result, wave, lanes, index, false);
    if (form->swaps && form->source != FIXED)
        spoil_from(&plan->pass.sources[0], wave, lanes, index);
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
    struct move_plan plan = {form, alu_move(target, source)};
    out->plan = arena_copy(in->arena, &plan, sizeof plan);
    out->compute = move;
    return true;
}
