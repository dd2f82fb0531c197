#include "sim/exec/constant.h"

#include "sim/exec/number.h"

/* The last is one unit short of the double that is nearest to 1/(2 pi). */
static const double inline_floats[] = {0.5, -0.5, 1, -1, 2, -2, 4, -4, 0.15915494309189532};
/* As the disassembler prints it in the narrower formats. */
static const double short_inverse_two_pi = 0.15915494;

/* The first row that matches is taken. */
static const struct {
    const char *key;
    struct constant_rule rule;
} rules[] = {
    {"v_mov_b16", {.expanded = F16}},
    {"v_cndmask_b16", {.expanded = F16}},
    {"v_ldexp_f16", {F16, F16}},
    {"v_cmp_class_f16", {F16, F16}},
    {"v_cmpx_class_f16", {F16, F16}},
    {"v_cvt_pk_f32_fp8", {F16, F16}},
    {"v_cvt_pk_f32_bf8", {F16, F16}},
    {"v_fma_mix_f32_bf16", {.written = BF16, .repeats = true}},
    {"v_fma_mixlo_bf16", {.written = BF16, .repeats = true}},
    {"v_fma_mixhi_bf16", {.written = BF16, .repeats = true}},
    {"fma_mix", {.written = F16}},
    {"fma_mixlo", {.written = F16}},
    {"fma_mixhi", {.written = F16}},
    {"v_pk_fmac_f16", {.repeats = true, .keeps_bits = true}},
    {"v_dot2_f32_f16", {.repeats = false}},
    {"dot2", {.repeats = true}},
    {"dot2acc", {.repeats = true}},
    /* LLVM takes the sources of these scalar instructions for 32 bits even where they are f16. */
    {"s_cvt_hi", {.written = F32, .repeats = true}},
    {"s_cvt", {.written = F32}},
    {"s_cmp", {.written = F32}},
    {"s_ceil", {.written = F32}},
    {"s_floor", {.written = F32}},
    {"s_trunc", {.written = F32}},
    {"s_rndne", {.written = F32}},
};

struct constant_rule constant_rule_of(const struct opcode *opcode)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (opcode_matches(opcode, rules[i].key))
            return rules[i].rule;
    /* gfx1250 has an inline bf16 in the high half, where LLVM 22 looks for it in the low one. */
    return (struct constant_rule){.expanded = opcode->traits & OPCODE_SCALAR_RESULT ? F32 : NO_TYPE,
                                  .repeats = opcode->source_type == BF16};
}

/* 16-bit integers too see the bits of an f32. */
static enum type float_format(enum type type)
{
    return type == F16 || type == BF16 ? type : F32;
}

/* A bf16 constant is the upper half of the f32 one. */
static uint32_t inline_bits(enum type format, double value)
{
    return format == BF16 ? number_encode(F32, value) >> 16 : number_encode(format, value);
}

static bool fits_a_word(uint64_t bits)
{
    return bits == sign_extend(bits, 32) || bits <= UINT32_MAX;
}

/* Whether the constant rules out VOP1, VOP2 and VOPC. Of the signed forms only the compares have those. */
static bool needs_long_encoding(const struct instruction *instruction, const struct operand *operand)
{
    const struct opcode *opcode = instruction->opcode;
    const struct operand *first = instruction->operands + (opcode->stem != STEM_CMPX),
                         *last = instruction->operands + instruction->explicit_count - 1;
    if (opcode->unit != UNIT_VALU || opcode_matches(opcode, "fmaak") || opcode_matches(opcode, "fmamk"))
        return false;
    static const char *const only_long[] = {"min", "max", "minimum", "maximum", "ldexp", "trig_preop"};
    for (size_t i = 0; i < G_N_ELEMENTS(only_long); i++)
        if (opcode_matches(opcode, only_long[i]))
            return true;
    if (opcode->relation ? opcode->stem != STEM_CMPX && instruction->operands[0].reg != REG_VCC
                         : opcode->type == I64)
        return true;
    return operand != first || last > first + 1 || (last > first && !register_is_vector(last->reg)) ||
           ((first->flags | last->flags) & (OPERAND_NEG | OPERAND_ABS)) || instruction->modifier_count ||
           g_strstr_len(instruction->text, instruction->text_length, "_e64");
}

bool constant_is_encoded_whole(const struct instruction *instruction, const struct operand *operand)
{
    bool is_constant = operand->kind == OPERAND_INTEGER || operand->kind == OPERAND_FLOAT;
    if (!is_constant || (operand->flags & OPERAND_LITERAL) || needs_long_encoding(instruction, operand))
        return false;
    return operand->kind == OPERAND_FLOAT || !fits_a_word(operand->integer) ||
           instruction->opcode->source_type != F64;
}

/* Usually only 32 bits of a literal are encoded: the upper half of a double, or the lower half of an integer.
 */
static uint64_t wide_bits(const struct operand *operand, enum type type)
{
    uint64_t bits = operand->kind == OPERAND_FLOAT ? double_bits(operand->real) : (uint64_t)operand->integer;
    bool is_inline = integer_is_inline((int64_t)bits);
    for (size_t i = 0; i < G_N_ELEMENTS(inline_floats); i++)
        is_inline |= bits == double_bits(inline_floats[i]);
    if ((is_inline && !(operand->flags & OPERAND_LITERAL)) || (operand->flags & OPERAND_LITERAL64))
        return bits;
    if (type != F64)
        return type == I64 ? sign_extend(bits, 32) : (uint32_t)bits;
    return operand->kind == OPERAND_INTEGER && fits_a_word(bits) ? bits << 32 : bits & ~low_bits(32);
}

/* Whether the assembler encodes `bits` as an inline constant. If so, they become what the hardware supplies.
 */
static bool expand_inline(uint32_t *bits, enum type written, enum type expanded)
{
    for (size_t i = 0; i < G_N_ELEMENTS(inline_floats); i++) {
        if (*bits == inline_bits(written, inline_floats[i])) {
            *bits = inline_bits(expanded, inline_floats[i]);
            return true;
        }
    }
    return integer_is_inline((int32_t)*bits);
}

uint64_t constant_bits(const struct operand *operand, enum type type, struct constant_rule rule)
{
    if (type_bits(type) == 64)
        return wide_bits(operand, type);
    enum type written = float_format(rule.written ? rule.written : type);
    uint32_t bits = (uint32_t)operand->integer;
    if (operand->kind == OPERAND_FLOAT)
        bits = operand->real == short_inverse_two_pi ? inline_bits(written, operand->real)
                                                     : number_encode(written, operand->real);
    bool is_literal = (operand->flags & OPERAND_LITERAL) || (rule.keeps_bits && operand_is_literal(operand));
    bool is_inline =
        !is_literal && expand_inline(&bits, written, float_format(rule.expanded ? rule.expanded : type));
    return is_inline && rule.repeats ? (bits & UINT16_MAX) * 0x10001 : bits;
}
