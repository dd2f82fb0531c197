/* Turns an arithmetic instruction into passes: finds its formula, and binds operands and modifiers to it. */
#include "sim/exec/alu/alu.h"
#include "sim/exec/alu/lanes.h"
#include "sim/exec/mode.h"

/* An instruction, or one half of a VOPD pair, with its operands sorted by what they are for. */
struct binding {
    const struct instruction *instruction;
    const struct opcode *opcode;
    struct arena *arena;
    const struct formula *formula;
    bool scalar, packed;
    const struct operand *result; /* NULL if the formula has none. */
    struct operand_place flag;
    const struct operand *sources;
    unsigned source_count;
    const struct operand *exec; /* The second source of a saveexec, else NULL. */
};

static enum type resolve(const struct binding *binding, unsigned role)
{
    switch (role) {
    case FIRST:
    case OLD:
        return binding->opcode->type;
    case LAST:
        return binding->opcode->source_type;
    case AMOUNT:
        return type_bits(binding->opcode->source_type) == 16 ? I16 : I32;
    default:
        return (enum type)role;
    }
}

static bool modifier_bit(const struct binding *binding, enum modifier_id id, unsigned index, bool if_absent)
{
    return (uint32_t)instruction_modifier(binding->instruction, id, -(int32_t)if_absent) >> index & 1;
}

/* The first bit of the field that op_sel or byte_sel picks for source `index`; the result comes last. */
static unsigned selected_shift(const struct binding *binding, unsigned index, enum type type)
{
    unsigned byte =
        type == FP8 || type == BF8 ? instruction_modifier(binding->instruction, MODIFIER_BYTE_SEL, 0) : 0;
    return 8 * (byte & 3) | 16 * modifier_bit(binding, MODIFIER_OP_SEL, index, false);
}

/* What the packed modifiers say of source `index`, for the low or the high half of the result. */
static struct selection packed_selection(const struct binding *binding, unsigned index, unsigned half)
{
    return (struct selection){
        .shift = 16 * modifier_bit(binding, half ? MODIFIER_OP_SEL_HI : MODIFIER_OP_SEL, index, half),
        .negate = modifier_bit(binding, half ? MODIFIER_NEG_HI : MODIFIER_NEG_LO, index, false),
    };
}

/* Of a pair of f32, a scalar or a constant gives its first to both halves. gfx1251's pairs of 64 bits are
 * known only in VGPRs. */
static bool pick_from_pair(struct operand *operand, enum type type, bool is_second)
{
    bool is_vector = operand->count && register_is_vector(operand->reg);
    if (is_vector && operand->count != 2 * type_words(type))
        return false;
    operand->reg += is_vector && is_second ? type_words(type) : 0;
    operand->count = MIN(operand->count, type_words(type));
    return is_vector || type_bits(type) == 32;
}

static bool bind_value(const struct binding *binding, struct operand_place *place,
                       const struct operand *operand, unsigned index, enum type type, unsigned half)
{
    const struct formula *formula = binding->formula;
    struct selection selection = {selected_shift(binding, index, type)};
    struct operand encoded = *operand;
    if (binding->packed) {
        selection = packed_selection(binding, index, half);
        if (type_bits(type) >= 32 && !pick_from_pair(&encoded, type, selection.shift))
            return false;
    } else if (formula->traits & AT_BYTE) {
        selection.shift = 8 * formula->parameter;
    } else if (formula->traits & SPLITS) {
        selection.shift += half * type_bits(type);
    } else if (formula->traits & (MIXED | DOT)) {
        selection.negate = type_is_float(type) && modifier_bit(binding, MODIFIER_NEG_LO, index, false);
        selection.absolute = type_is_float(type) && modifier_bit(binding, MODIFIER_NEG_HI, index, false);
        if ((formula->traits & MIXED) && modifier_bit(binding, MODIFIER_OP_SEL_HI, index, false))
            type = binding->opcode->source_type == BF16 ? BF16 : F16;
    }
    selection.constants = constant_rule_of(binding->opcode);
    selection.constants.repeats &= type_bits(type) == 16;
    /* The assembler accepts abs() beside a scalar result, where the encoding has no room for it. */
    if (binding->opcode->stem == STEM_DIV_SCALE)
        encoded.flags &= ~OPERAND_ABS;
    return place_decode(place, &encoded, type, selection) &&
           !(binding->scalar && place->kind == PLACE_VECTOR);
}

static bool bind_sources(const struct binding *binding, struct alu_pass *pass, unsigned half)
{
    const struct formula *formula = binding->formula;
    unsigned next = formula->traits & JOINS ? half : 0;
    for (unsigned i = 0; i < MAX_SOURCES && formula->sources[i]; i++) {
        unsigned role = formula->sources[i];
        struct operand_place *place = &pass->sources[pass->source_count++];
        bool bound = true, written = next < binding->source_count;
        if (role == OLD) {
            *place = pass->result;
        } else if (role == LANE) {
            *place = (struct operand_place){.kind = PLACE_LANE, .type = U32};
        } else if (role == CONDITION && written) {
            bound = !binding->scalar && place_decode_mask(place, &binding->sources[next++]);
        } else if (role == CONDITION) {
            *place = binding->scalar ? place_register(REG_SCC, U32) : place_mask(REG_VCC);
        } else {
            const struct operand *operand = written ? &binding->sources[next] : binding->exec;
            bound = operand && bind_value(binding, place, operand, next++, resolve(binding, role), half);
        }
        if (!bound)
            return false;
    }
    if (formula->traits & REVERSED) {
        struct operand_place first = pass->sources[0];
        pass->sources[0] = pass->sources[1];
        pass->sources[1] = first;
    }
    return formula->traits & JOINS ? binding->source_count == 2 : next >= binding->source_count;
}

static bool bind_result(const struct binding *binding, struct alu_pass *pass, unsigned half)
{
    const struct formula *formula = binding->formula;
    if (!binding->result)
        return true;
    enum type type = resolve(binding, formula->result);
    struct operand operand = *binding->result;
    if (operand.kind != OPERAND_NULL &&
        (operand.kind != OPERAND_REGISTER || register_is_vector(operand.reg) == binding->scalar))
        return false;

    unsigned index = formula->sources[2] ? 3 : binding->source_count;
    struct selection selection = {selected_shift(binding, index, type)};
    if (formula->traits & MIXED) {
        selection.shift = 8 * formula->parameter;
    } else if ((binding->packed || (formula->traits & SPLITS)) && type_bits(type) >= 32) {
        if (!pick_from_pair(&operand, type, half))
            return false;
    } else if (binding->packed || (formula->traits & (JOINS | SPLITS))) {
        pass->starts_word = type_bits(type) == 16 && !half;
        selection.shift = (type_bits(type) == 16 ? 0 : selection.shift) + half * type_bits(type);
    }
    return place_decode(&pass->result, &operand, type, selection);
}

/* In the integer forms with `iu` in their name, neg_lo says that a source is signed. */
static bool bind_factors(const struct binding *binding, struct alu_pass *pass)
{
    const struct opcode *opcode = binding->opcode;
    unsigned bits = type_bits(opcode->source_type);
    pass->factor_count = 32 / bits;
    struct operand_place(*factors)[2] = arena_alloc(binding->arena, pass->factor_count * sizeof *factors);
    pass->factors = (const struct operand_place(*)[2])factors;
    for (unsigned side = 0; side < 2; side++) {
        enum type type = side ? opcode->source_type : opcode->types[1];
        if (opcode->type == I32 && modifier_bit(binding, MODIFIER_NEG_LO, side, false))
            type = bits == 4 ? I4 : I8;
        for (unsigned i = 0; i < pass->factor_count; i++) {
            unsigned half = i * bits / 16;
            struct selection selection = {16 * half};
            if (type_bits(opcode->type) == 32)
                selection = packed_selection(binding, side, half);
            selection.shift += i * bits % 16;
            selection.negate &= bits == 16;
            selection.constants = constant_rule_of(opcode);
            if (!place_decode(&factors[i][side], &binding->sources[side], type, selection))
                return false;
        }
    }
    return true;
}

static bool allows_shortcut(const struct alu_pass *pass)
{
    unsigned bits = type_bits(pass->type);
    return !pass->scalar && !pass->clamp && !pass->scale && (bits == 32 || bits == 24) &&
           (pass->result.type == NO_TYPE || type_bits(pass->result.type) == 32);
}

static bool bind_pass(const struct binding *binding, struct alu_pass *pass, unsigned half)
{
    const struct instruction *instruction = binding->instruction;
    const struct formula *formula = binding->formula;
    int32_t times = instruction_modifier(instruction, MODIFIER_MUL, 1);
    *pass = (struct alu_pass){
        .formula = formula,
        .flag = binding->flag,
        .type = binding->opcode->source_type,
        .is_signed = type_formats[binding->opcode->source_type].is_signed,
        .parameter = binding->opcode->relation | formula->parameter |
                     instruction_modifier(instruction, MODIFIER_BITOP3, 0),
        .scale = (int8_t)((times == 2) + 2 * (times == 4) -
                          (instruction_modifier(instruction, MODIFIER_DIV, 1) == 2)),
        .clamp = binding->result &&
                 ((formula->traits & SATURATES) || instruction_modifier(instruction, MODIFIER_CLAMP, 0)),
        .scalar = binding->scalar,
    };
    if (!bind_result(binding, pass, half) || !bind_sources(binding, pass, half))
        return false;
    if (formula->traits & JOINS)
        pass->scale = 0;
    if (allows_shortcut(pass))
        pass->shortcut = formula->shortcut;
    if (pass->clamp && formula->integer && type_bits(pass->result.type) == 64) {
        pass->clamp = false;
        pass->parameter = true;
        return formula->traits & CLAMPS_ITSELF;
    }
    return !(formula->traits & DOT) || bind_factors(binding, pass);
}

/* Sorts the operands into result, flag and sources. */
static bool bind_operands(struct binding *binding)
{
    const struct formula *formula = binding->formula;
    const struct operand *next = binding->instruction->operands,
                         *end = next + binding->instruction->explicit_count;
    if (formula->result && next < end)
        binding->result = next++;
    if (binding->opcode->stem == STEM_CMPX || binding->opcode->stem == STEM_CMPX_CLASS) {
        binding->flag = place_mask(REG_EXEC);
    } else if (binding->scalar) {
        if (formula->traits & (SETS_FLAG | SCC_IF_NONZERO))
            binding->flag = place_register(REG_SCC, U32);
    } else if ((formula->traits & SETS_FLAG) && next < end && (next->flags & OPERAND_WRITTEN)) {
        if (!place_decode_mask(&binding->flag, next++))
            return false;
    }
    binding->sources = next;
    binding->source_count = end - next;
    return next < end;
}

/* s_*_saveexec keeps the old EXEC in its destination, and s_*_wrexec the new one. */
static unsigned bind_exec_update(const struct binding *binding, struct alu_pass *passes)
{
    if (!bind_pass(binding, &passes[1], 0))
        return 0;
    struct operand_place exec = place_register(REG_EXEC, binding->opcode->source_type);
    passes[0] = binding->opcode->stem == STEM_SAVEEXEC ? alu_move(passes[1].result, exec) : passes[1];
    passes[0].flag.kind = PLACE_NONE;
    passes[1].result = exec;
    return 2;
}

/* Returns how many passes it made; 0 if the instruction is not understood. */
static unsigned bind(const struct instruction *instruction, struct arena *arena, struct alu_pass *passes)
{
    const struct opcode *opcode = instruction->opcode;
    struct operand exec = {.kind = OPERAND_REGISTER, .reg = REG_EXEC, .count = type_words(opcode->type)};
    struct binding binding = {
        .instruction = instruction,
        .opcode = opcode,
        .arena = arena,
        .formula = formula_find(opcode),
        .scalar = opcode->unit == UNIT_SALU || (opcode->traits & OPCODE_SCALAR_RESULT),
        .packed = opcode->traits & OPCODE_PACKED,
        .exec = opcode->stem == STEM_SAVEEXEC || opcode->stem == STEM_WREXEC ? &exec : NULL,
    };
    if (!binding.formula || !bind_operands(&binding))
        return 0;
    if (binding.exec)
        return bind_exec_update(&binding, passes);
    unsigned count = binding.packed || (binding.formula->traits & (JOINS | SPLITS)) ? 2 : 1;
    for (unsigned half = 0; half < count; half++)
        if (!bind_pass(&binding, &passes[half], half))
            return 0;
    return count;
}

/* The only signed sources that leaves are shifts, of which the low bits count. */
static bool allows_wide_shortcut(const struct alu_pass *pass)
{
    bool allows = pass->formula->wide && !pass->scalar && !pass->parameter && !pass->clamp &&
                  pass->result.kind == PLACE_VECTOR && type_bits(pass->result.type) == 64 &&
                  !type_formats[pass->type].is_signed;
    for (unsigned i = 0; i < pass->source_count; i++)
        allows &= pass->sources[i].kind <= PLACE_SCALAR ||
                  (pass->sources[i].kind == PLACE_VECTOR && pass->sources[i].plain);
    return allows;
}

static bool reads_vgpr(const struct alu_plan *plan, unsigned reg)
{
    for (const struct alu_pass *pass = plan->passes; pass < plan->passes + plan->pass_count; pass++)
        for (unsigned i = 0; i < pass->source_count; i++)
            if (pass->sources[i].kind == PLACE_VECTOR && pass->sources[i].reg == reg)
                return true;
    return false;
}

static computation *choose_computation(struct alu_plan *plan, bool wave64)
{
    if (plan->pass_count == 1 && allows_wide_shortcut(plan->passes))
        return alu_compute_wide;
    if (plan->passes[0].scalar && plan->passes[0].formula->integer)
        return alu_compute_scalar;
    for (unsigned i = 0; i < plan->pass_count; i++) {
        const struct alu_pass *pass = &plan->passes[i];
        if (!pass->shortcut || pass->result.kind == PLACE_SCALAR || (i > 0 && pass->flag.kind != PLACE_NONE))
            return alu_compute;
        plan->mode_mask |= pass->type == F32 ? MODE_SINGLES_MASK : 0;
    }
    plan->passes[0].works_in_place =
        plan->passes[0].result.kind == PLACE_VECTOR && !reads_vgpr(plan, plan->passes[0].result.reg);
    return wave64 || plan->pass_count > 1 ? alu_compute_words : alu_compute_word;
}

/* gfx1250 gives `clamp` two more meanings: a floor of 0, and the format E5M3 in place of fp8. */
static bool has_special_clamp(const struct decoding *in, const struct formula *formula)
{
    const struct opcode *opcode = in->opcode;
    return in->is_gfx1250 && instruction_has(in->instruction, MODIFIER_CLAMP) &&
           ((formula->traits & RECTIFIES) || opcode->type == FP8 || opcode->source_type == FP8);
}

bool alu_decode(const struct decoding *in, struct decoded_operation *out)
{
    if (moves_decode(in, out))
        return true;
    const struct instruction *instruction = dpp_decode(in, &out->dpp);
    struct alu_pass passes[2 * MAX_PASSES];
    unsigned count = instruction ? bind(instruction, in->arena, passes) : 0;
    if (count && instruction->dual)
        count = count == 1 && bind(instruction->dual, in->arena, passes + 1) == 1 ? 2 : 0;
    if (!count || has_special_clamp(in, passes[0].formula))
        return false;
    struct alu_plan *plan = ARENA_NEW(in->arena, struct alu_plan, 1);
    plan->pass_count = count;
    memcpy(plan->passes, passes, count * sizeof *passes);
    for (unsigned i = 0; i < count; i++)
        alu_bind_words(&plan->passes[i], in->wave64 ? 64 : 32, in->arena);
    out->plan = plan;
    out->compute = choose_computation(plan, in->wave64);
    out->has_passes = out->compute != alu_compute_scalar;
    return true;
}
