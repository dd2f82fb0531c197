#include "sim/litmus/c/code.h"

#include "sim/litmus/c/arithmetic.h"

#define NO_RESULT ((struct c_value){0})

static void emit_into(struct c_thread *thread, const struct c_expression *expression, struct c_value to);
static struct c_value emit_assignment(struct c_thread *thread, const struct c_expression *assignment);

static struct c_value evaluate(struct c_thread *thread, const struct c_expression *expression)
{
    if (expression->kind == EXPRESSION_VALUE)
        return expression->value;
    struct c_value result = emitter_temporary(&thread->emitter, c_type_is_wide(expression->type));
    emit_into(thread, expression, result);
    return result;
}

static const struct c_expression *evaluated(struct c_thread *thread, const struct c_expression *expression)
{
    return expression_value(thread, expression->type, evaluate(thread, expression));
}

/* The same place with its index worked out, so that it can be both read and written. */
static const struct c_expression *pinned(struct c_thread *thread, const struct c_expression *place)
{
    struct c_expression *copy = expression_new(thread, *place);
    copy->index = place->index ? evaluated(thread, place->index) : NULL;
    return copy;
}

/* The register that holds an access's address, or its offset from a global pointer. */
static unsigned emit_address(struct c_thread *thread, const struct c_expression *access)
{
    const struct parameter *pointer = access->pointer;
    if (!access->index)
        return pointer->vgpr;
    const struct c_expression *address =
        expression_binary(thread, expression_converted(thread, access->index, C_INT), OPERATOR_SHIFT_LEFT,
                          expression_int(thread, c_type_is_wide(pointer->type) ? 3 : 2));
    if (pointer->vgpr)
        address = expression_binary(thread, address, OPERATOR_ADD,
                                    expression_value(thread, C_INT, (struct c_value){pointer->vgpr}));
    return evaluate(thread, address).vgpr;
}

/* Returns its end. */
static char *write_mnemonic(const struct c_expression *access, bool returns, char *out)
{
    const struct parameter *pointer = access->pointer;
    const char *unit = pointer->vgpr ? "ds" : access->names ? "global_atomic" : "global";
    const char *stem = access->access.kind == LOWER_LOAD ? "load" : "store";
    char letter = 'b';
    if (access->names) {
        stem = pointer->vgpr ? access->names->lds : access->names->global;
        letter = access->names->letter ? access->names->letter : pointer->type.is_unsigned ? 'u' : 'i';
    }
    out = g_stpcpy(g_stpcpy(g_stpcpy(out, unit), "_"), stem);
    out = g_stpcpy(out, pointer->vgpr && access->names && returns ? "_rtn_" : "_");
    *out++ = letter;
    return g_stpcpy(out, c_type_is_wide(pointer->type) ? "64" : "32");
}

/* `data` is the text of the operands that follow the address, each after a comma. */
static void emit_instruction(struct c_thread *thread, const struct c_expression *expression,
                             struct c_value result, const char *data)
{
    const struct parameter *pointer = expression->pointer;
    struct source_access access = expression->access;
    access.discards_result = !result.vgpr;
    if (!access.ordering || access.scope < default_scope(thread) || access.scope == SYNC_CLUSTER)
        thread->unprotected |= UINT64_C(1) << (pointer - thread->parameters);
    unsigned address = emit_address(thread, expression);
    char text[96], *end = stpcpy(write_mnemonic(expression, result.vgpr, text), " ");
    if (result.vgpr)
        end = stpcpy(stpcpy(end, emit_use(&thread->emitter, result).text), ", ");
    end = stpcpy(stpcpy(stpcpy(end, "v"), digits_of(address).text), data);
    if (!pointer->vgpr)
        write_pointer_registers(pointer - thread->parameters, stpcpy(end, ", "));
    emit_access(&thread->emitter, &access, text, result);
}

static void emit_write(struct c_thread *thread, const struct c_expression *access, struct c_value value,
                       struct c_value result)
{
    char data[24] = ", ";
    g_strlcat(data, emit_use(&thread->emitter, emit_in_vgprs(&thread->emitter, value)).text, sizeof data);
    emit_instruction(thread, access, result, data);
}

/* Leaves what it read in `old`, and returns what it expected. */
static struct c_value emit_swap(struct c_thread *thread, const struct c_expression *swap,
                                const struct c_expression *expectation, struct c_value old)
{
    struct emitter *emitter = &thread->emitter;
    unsigned width = 1 + old.is_wide, first = emitter_temporaries(emitter, 2 * width);
    struct c_value desired = {first, .is_wide = old.is_wide},
                   expected = {first + width, .is_wide = old.is_wide};
    emit_into(thread, swap->right, desired);
    emit_into(thread, expectation, expected);
    struct value_text texts[] = {emit_use(emitter, desired), emit_use(emitter, expected)};
    char data[48];
    if (swap->pointer->vgpr)
        g_snprintf(data, sizeof data, ", %s, %s", texts[0].text, texts[1].text);
    else
        g_snprintf(data, sizeof data, ", v[%u:%u]", first, first + 2 * width - 1);
    emit_instruction(thread, swap, old, data);
    return expected;
}

/* Sets VCC if it succeeds. Otherwise what it read replaces what was expected. */
static void emit_compare_exchange(struct c_thread *thread, const struct c_expression *exchange)
{
    struct emitter *emitter = &thread->emitter;
    const struct c_expression *place = pinned(thread, exchange->left);
    struct c_value old = emitter_temporary(emitter, c_type_is_wide(place->type));
    struct c_value expected = emit_swap(thread, exchange, place, old);
    emit_comparison(emitter, OPERATOR_EQUAL, place->type, old, expected);
    struct forward_label succeeded = emit_forward_branch(emitter, "s_cbranch_vccnz");
    emit_assignment(thread, expression_assignment(thread, place, OPERATOR_NONE,
                                                  expression_value(thread, place->type, old)));
    if (place->index)
        emit_comparison(emitter, OPERATOR_EQUAL, place->type, old, expected);
    emit_forward_label(emitter, &succeeded);
}

static bool is_truth_value(const struct c_expression *expression)
{
    if (expression->kind == EXPRESSION_ACCESS)
        return expression->access.kind == LOWER_COMPARE_SWAP && !expression->gives_old_value;
    return expression->kind == EXPRESSION_CONVERSION
               ? expression->type.bits == 1
               : expression->kind == EXPRESSION_BINARY && expression->operator >= OPERATOR_EQUAL;
}

void expression_emit_test(struct c_thread *thread, const struct c_expression *expression)
{
    struct emitter *emitter = &thread->emitter;
    if (!is_truth_value(expression)) {
        struct c_value value = evaluate(thread, expression);
        emit_comparison(emitter, OPERATOR_UNEQUAL, expression->type,
                        (struct c_value){.is_wide = value.is_wide}, value);
    } else if (expression->kind == EXPRESSION_CONVERSION) {
        expression_emit_test(thread, expression->left);
    } else if (expression->kind == EXPRESSION_ACCESS) {
        emit_compare_exchange(thread, expression);
    } else if (expression->operator >= OPERATOR_BOTH) {
        expression_emit_test(thread, expression->left);
        struct forward_label decided = emit_forward_branch(
            emitter, expression->operator == OPERATOR_BOTH ? "s_cbranch_vccz" : "s_cbranch_vccnz");
        expression_emit_test(thread, expression->right);
        emit_forward_label(emitter, &decided);
    } else {
        struct c_value left = evaluate(thread, expression->left), right = evaluate(thread, expression->right);
        emit_comparison(emitter, expression->operator, expression->left->type, left, right);
    }
}

/* A private array is in registers, so each element is tried in turn. */
static void emit_element(struct c_thread *thread, const struct c_expression *element, struct c_value value,
                         bool writes)
{
    struct c_value index = emit_in_vgprs(&thread->emitter, evaluate(thread, element->index));
    for (unsigned i = 0; i < element->array->length; i++) {
        struct c_value held = {element->array->vgpr + i * c_type_registers(element->type),
                               .is_wide = value.is_wide};
        emit_comparison(&thread->emitter, OPERATOR_EQUAL, C_INT, (struct c_value){.constant = i}, index);
        emit_move_if(&thread->emitter, writes ? held : value, writes ? value : held);
    }
}

static struct c_value emit_assignment(struct c_thread *thread, const struct c_expression *assignment)
{
    struct emitter *emitter = &thread->emitter;
    const struct c_expression *place = pinned(thread, assignment->left), *value = assignment->right;
    struct c_value old = NO_RESULT;
    if (assignment->operator) {
        old = assignment->gives_old_value || place->kind != EXPRESSION_VALUE
                  ? emitter_temporary(emitter, c_type_is_wide(place->type))
                  : place->value;
        emit_into(thread, place, old);
        value = expression_binary(thread, expression_value(thread, place->type, old), assignment->operator,
                                  value);
        value = expression_converted(thread, value, place->type);
    }
    struct c_value result = place->kind == EXPRESSION_VALUE ? place->value : evaluate(thread, value);
    if (place->kind == EXPRESSION_VALUE) {
        emit_into(thread, value, result);
    } else if (place->kind == EXPRESSION_ELEMENT) {
        emit_element(thread, place, emit_in_vgprs(emitter, result), true);
    } else {
        struct c_expression store = *place;
        store.access.kind = LOWER_STORE;
        emit_write(thread, &store, result, NO_RESULT);
    }
    return assignment->gives_old_value ? old : result;
}

static void emit_branch(struct c_thread *thread, const struct c_expression *expression, struct c_value to)
{
    if (to.vgpr)
        emit_into(thread, expression, to);
    else
        expression_emit_effects(thread, expression);
}

static void emit_choice(struct c_thread *thread, const struct c_expression *choice, struct c_value to)
{
    struct emitter *emitter = &thread->emitter;
    expression_emit_test(thread, choice->index);
    struct forward_label otherwise = emit_forward_branch(emitter, "s_cbranch_vccz");
    emit_branch(thread, choice->left, to);
    struct forward_label end = emit_else(emitter, &otherwise);
    emit_branch(thread, choice->right, to);
    emit_forward_label(emitter, &end);
}

static void emit_access_into(struct c_thread *thread, const struct c_expression *access, struct c_value to)
{
    if (access->access.kind == LOWER_LOAD)
        emit_instruction(thread, access, to, "");
    else if (access->access.kind == LOWER_COMPARE_SWAP)
        emit_swap(thread, access, access->left, to);
    else
        emit_write(thread, access, evaluate(thread, access->right), to);
}

/* `to` is written last, so the expression may read it. */
static void emit_into(struct c_thread *thread, const struct c_expression *expression, struct c_value to)
{
    struct emitter *emitter = &thread->emitter;
    const struct c_expression *left = expression->left;
    if (is_truth_value(expression)) {
        expression_emit_test(thread, expression);
        emit(emitter, "v_cndmask_b32 %s, 0, 1, vcc_lo", emit_use(emitter, to).text);
    } else if (expression->kind == EXPRESSION_VALUE) {
        emit_move(emitter, to, expression->value);
    } else if (expression->kind == EXPRESSION_ELEMENT) {
        struct c_value element = emitter_temporary(emitter, to.is_wide);
        emit_element(thread, expression, element, false);
        emit_move(emitter, to, element);
    } else if (expression->kind == EXPRESSION_CONVERSION) {
        /* One that changes no bit must not wait for its operand. */
        if (expression->type.bits >= 32 && to.is_wide == c_type_is_wide(left->type))
            emit_into(thread, left, to);
        else
            emit_conversion(emitter, expression->type, to, left->type, evaluate(thread, left));
    } else if (expression->kind == EXPRESSION_BINARY) {
        struct c_value first = evaluate(thread, left), second = evaluate(thread, expression->right);
        emit_arithmetic(emitter, expression->operator, expression->type, to, first, second);
    } else if (expression->kind == EXPRESSION_CHOICE) {
        emit_choice(thread, expression, to);
    } else if (expression->kind == EXPRESSION_SEQUENCE) {
        expression_emit_effects(thread, left);
        emit_into(thread, expression->right, to);
    } else if (expression->kind == EXPRESSION_ASSIGNMENT) {
        emit_move(emitter, to, emit_assignment(thread, expression));
    } else {
        g_assert(expression->kind == EXPRESSION_ACCESS);
        emit_access_into(thread, expression, to);
    }
}

/* LDS has no exchange that returns nothing. */
static bool can_discard_result(const struct c_expression *access)
{
    return access->access.kind == LOWER_STORE ||
           (access->access.kind == LOWER_RMW &&
            !(access->pointer->vgpr && g_str_equal(access->names->global, "swap")));
}

void expression_emit_effects(struct c_thread *thread, const struct c_expression *expression)
{
    struct emitter *emitter = &thread->emitter;
    if (expression->kind == EXPRESSION_FENCE) {
        emit_fence(emitter, expression->fence);
    } else if (expression->kind == EXPRESSION_BARRIER) {
        emit_barrier(emitter, expression->fence);
    } else if (expression->kind == EXPRESSION_ASSERTION) {
        expression_emit_test(thread, expression->left);
        struct forward_label holds = emit_forward_branch(emitter, "s_cbranch_vccnz");
        emit(emitter, "s_trap 2");
        emit_forward_label(emitter, &holds);
    } else if (expression->kind == EXPRESSION_ASSIGNMENT) {
        struct c_expression unused = *expression;
        unused.gives_old_value = false;
        emit_assignment(thread, &unused);
    } else if (expression->kind == EXPRESSION_CHOICE) {
        emit_choice(thread, expression, NO_RESULT);
    } else if (expression->kind == EXPRESSION_CONVERSION || expression->kind == EXPRESSION_SEQUENCE) {
        expression_emit_effects(thread, expression->left);
        if (expression->right)
            expression_emit_effects(thread, expression->right);
    } else if (expression->kind == EXPRESSION_ACCESS && can_discard_result(expression)) {
        emit_access_into(thread, expression, NO_RESULT);
    } else {
        /* Registers of its own, or the next use of a temporary would wait for a result that nobody wants. */
        bool is_unawaited = expression->kind == EXPRESSION_ACCESS && !is_truth_value(expression);
        if (is_unawaited && emitter->vgpr_end < VGPR_LIMIT / 2)
            emit_into(thread, expression,
                      (struct c_value){emitter_new_vgprs(emitter, c_type_registers(expression->type)),
                                       .is_wide = c_type_is_wide(expression->type)});
        else
            evaluate(thread, expression);
    }
}
