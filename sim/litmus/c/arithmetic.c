#include "sim/litmus/c/arithmetic.h"

static void emit_operation(struct emitter *emitter, const char *mnemonic, struct c_value to,
                           struct c_value first, struct c_value second)
{
    /* An instruction has room for only one literal. */
    if (!first.vgpr && !second.vgpr)
        second = emit_in_vgprs(emitter, second);
    struct value_text texts[] = {emit_use(emitter, first), emit_use(emitter, second), emit_use(emitter, to)};
    emit(emitter, "%s %s, %s, %s", mnemonic, texts[2].text, texts[0].text, texts[1].text);
}

static struct c_value constant(int64_t number, bool is_wide)
{
    return (struct c_value){0, number, is_wide};
}

void emit_comparison(struct emitter *emitter, enum c_operator operator, struct c_type type,
                     struct c_value left, struct c_value right)
{
    static const char *const relations[] = {[OPERATOR_EQUAL] = "eq", "ne", "lt", "le", "gt", "ge"};
    if (left.is_wide)
        left = emit_in_vgprs(emitter, left);
    if (right.is_wide || !left.vgpr)
        right = emit_in_vgprs(emitter, right);
    struct value_text first = emit_use(emitter, left), second = emit_use(emitter, right);
    emit(emitter, "v_cmp_%s_%c%d vcc_lo, %s, %s", relations[operator],
         type.is_unsigned || operator <= OPERATOR_UNEQUAL ? 'u' : 'i', left.is_wide ? 64 : 32, first.text,
         second.text);
}

void emit_move_if(struct emitter *emitter, struct c_value to, struct c_value value)
{
    value = emit_in_vgprs(emitter, value);
    emit_use(emitter, to);
    emit_use(emitter, value);
    for (unsigned half = 0; half <= to.is_wide; half++)
        emit(emitter, "v_cndmask_b32 v%u, v%u, v%u, vcc_lo", to.vgpr + half, to.vgpr + half,
             value.vgpr + half);
}

void emit_conversion(struct emitter *emitter, struct c_type type, struct c_value to, struct c_type from,
                     struct c_value value)
{
    struct c_value low = value_half(to, 0);
    if (type.bits < 32) {
        struct value_text source = emit_use(emitter, value_half(value, 0));
        emit(emitter, "v_bfe_%c32 %s, %s, 0, %u", type.is_unsigned ? 'u' : 'i', emit_use(emitter, to).text,
             source.text, type.bits);
        return;
    }
    emit_move(emitter, value.is_wide ? to : low, value);
    if (to.is_wide && !value.is_wide && from.is_unsigned)
        emit_move(emitter, value_half(to, 1), constant(0, false));
    else if (to.is_wide && !value.is_wide)
        emit_operation(emitter, "v_ashrrev_i32", value_half(to, 1), constant(31, false), low);
}

/* Takes `value` to its negative if `sign` is all ones, and leaves it if that is 0. */
static void apply_sign(struct emitter *emitter, struct c_type type, struct c_value to, struct c_value value,
                       struct c_value sign)
{
    emit_arithmetic(emitter, OPERATOR_XOR, type, to, value, sign);
    emit_arithmetic(emitter, OPERATOR_SUBTRACT, type, to, to, sign);
}

/* Long division, a bit on each trip, as the GPU has no instruction for it. `number` becomes the quotient. The
 * remainder is at most the part of the number that it has taken in, so doubling it cannot overflow. */
static void divide_unsigned(struct emitter *emitter, struct c_type type, struct c_value number,
                            struct c_value divisor, struct c_value remainder)
{
    struct c_value one = constant(1, false), trips = emitter_temporary(emitter, false);
    struct c_value top = emitter_temporary(emitter, number.is_wide);
    emit_move(emitter, remainder, constant(0, number.is_wide));
    emit_move(emitter, trips, constant(type.bits, false));
    unsigned again = emitter->label_count++;
    g_string_append_printf(emitter->code, ".L%u:\n", again);
    emit_arithmetic(emitter, OPERATOR_SHIFT_RIGHT, type, top, number, constant(type.bits - 1, false));
    emit_arithmetic(emitter, OPERATOR_SHIFT_LEFT, type, number, number, one);
    emit_arithmetic(emitter, OPERATOR_SHIFT_LEFT, type, remainder, remainder, one);
    emit_arithmetic(emitter, OPERATOR_OR, type, remainder, remainder, top);
    emit_comparison(emitter, OPERATOR_AT_LEAST, type, remainder, divisor);
    struct forward_label too_small = emit_forward_branch(emitter, "s_cbranch_vccz");
    emit_arithmetic(emitter, OPERATOR_SUBTRACT, type, remainder, remainder, divisor);
    emit_operation(emitter, "v_or_b32", value_half(number, 0), one, value_half(number, 0));
    emit_forward_label(emitter, &too_small);
    emit_operation(emitter, "v_sub_nc_u32", trips, trips, one);
    emit_comparison(emitter, OPERATOR_UNEQUAL, C_INT, constant(0, false), trips);
    emit(emitter, "s_cbranch_vccnz .L%u", again);
}

static void emit_division(struct emitter *emitter, enum c_operator operator, struct c_type type,
                          struct c_value to, struct c_value left, struct c_value right)
{
    struct c_value operands[] = {left, right}, sizes[2], signs[2],
                   remainder = emitter_temporary(emitter, to.is_wide);
    for (unsigned i = 0; i < 2; i++) {
        emit_move(emitter, sizes[i] = emitter_temporary(emitter, to.is_wide), operands[i]);
        if (type.is_unsigned)
            continue;
        signs[i] = emitter_temporary(emitter, to.is_wide);
        emit_arithmetic(emitter, OPERATOR_SHIFT_RIGHT, type, signs[i], sizes[i],
                        constant(type.bits - 1, false));
        apply_sign(emitter, type, sizes[i], sizes[i], signs[i]);
    }
    divide_unsigned(emitter, (struct c_type){type.bits, true}, sizes[0], sizes[1], remainder);
    emit_move(emitter, to, operator == OPERATOR_DIVIDE ? sizes[0] : remainder);
    if (!type.is_unsigned && operator == OPERATOR_DIVIDE)
        emit_arithmetic(emitter, OPERATOR_XOR, type, signs[0], signs[0], signs[1]);
    if (!type.is_unsigned)
        apply_sign(emitter, type, to, to, signs[0]);
}

static void emit_wide(struct emitter *emitter, enum c_operator operator, struct c_value to,
                      struct c_value left, struct c_value right)
{
    struct c_value operands[] = {emit_in_vgprs(emitter, left), emit_in_vgprs(emitter, right), to};
    for (size_t i = 0; i < G_N_ELEMENTS(operands); i++)
        emit_use(emitter, operands[i]);
    unsigned a = operands[0].vgpr, b = operands[1].vgpr;
    if (operator != OPERATOR_MULTIPLY) {
        const char *verb = operator == OPERATOR_ADD ? "add" : "sub";
        emit(emitter, "v_%s_co_u32 v%u, vcc_lo, v%u, v%u", verb, to.vgpr, a, b);
        emit(emitter, "v_%s_co_ci_u32 v%u, vcc_lo, v%u, v%u, vcc_lo", verb, to.vgpr + 1, a + 1, b + 1);
        return;
    }
    struct c_value parts = emitter_temporary(emitter, true);
    emit_use(emitter, parts);
    emit(emitter, "v_mul_lo_u32 v%u, v%u, v%u", parts.vgpr, a, b + 1);
    emit(emitter, "v_mul_lo_u32 v%u, v%u, v%u", parts.vgpr + 1, a + 1, b);
    emit(emitter, "v_mul_hi_u32 v%u, v%u, v%u", to.vgpr + 1, a, b);
    emit(emitter, "v_add3_u32 v%u, v%u, v%u, v%u", to.vgpr + 1, to.vgpr + 1, parts.vgpr, parts.vgpr + 1);
    emit(emitter, "v_mul_lo_u32 v%u, v%u, v%u", to.vgpr, a, b);
}

void emit_arithmetic(struct emitter *emitter, enum c_operator operator, struct c_type type, struct c_value to,
                     struct c_value left, struct c_value right)
{
    static const char *const mnemonics[] = {
        [OPERATOR_ADD] = "v_add_nc_u32",      [OPERATOR_SUBTRACT] = "v_sub_nc_u32",
        [OPERATOR_MULTIPLY] = "v_mul_lo_u32", [OPERATOR_AND] = "v_and_b32",
        [OPERATOR_OR] = "v_or_b32",           [OPERATOR_XOR] = "v_xor_b32"};
    static const char *const shifts[][2] = {{"v_lshlrev_b32", "v_lshlrev_b64"},
                                            {"v_lshrrev_b32", "v_lshrrev_b64"},
                                            {"v_ashrrev_i32", "v_ashrrev_i64"}};
    if (operator == OPERATOR_DIVIDE || operator == OPERATOR_REMAINDER) {
        emit_division(emitter, operator, type, to, left, right);
    } else if (operator >= OPERATOR_SHIFT_LEFT) {
        unsigned row = operator == OPERATOR_SHIFT_LEFT ? 0 : type.is_unsigned ? 1 : 2;
        emit_operation(emitter, shifts[row][to.is_wide], to, right, emit_in_vgprs(emitter, left));
    } else if (to.is_wide && operator <= OPERATOR_MULTIPLY) {
        emit_wide(emitter, operator, to, left, right);
    } else {
        for (unsigned half = 0; half <= to.is_wide; half++)
            emit_operation(emitter, mnemonics[operator], value_half(to, half), value_half(left, half),
                           value_half(right, half));
    }
}
