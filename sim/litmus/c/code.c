/* Generates the code of expressions. */
#include "sim/litmus/c/expression.h"

static struct c_value evaluate(struct c_thread *thread, const struct c_expression *expression)
{
    if (expression->kind == EXPRESSION_VALUE)
        return expression->value;
    unsigned vgpr = emitter_temporary(&thread->emitter);
    expression_emit_into(thread, expression, vgpr);
    return (struct c_value){vgpr};
}

/* `result` is 0 for a comparison, which sets VCC. */
static void emit_binary(struct c_thread *thread, const struct c_expression *expression, unsigned result)
{
    struct emitter *emitter = &thread->emitter;
    struct c_value left = evaluate(thread, expression->left), right = evaluate(thread, expression->right);
    /* An instruction has room for only one literal. */
    if (!left.vgpr && !right.vgpr)
        right = (struct c_value){emit_in_vgpr(emitter, right)};
    struct value_text first = emit_use(emitter, expression->binary->is_reversed ? right : left);
    struct value_text second = emit_use(emitter, expression->binary->is_reversed ? left : right);
    struct value_text destination =
        result ? emit_use(emitter, (struct c_value){result}) : (struct value_text){"vcc_lo"};
    emit(emitter, "%s %s, %s, %s", expression->binary->mnemonic, destination.text, first.text, second.text);
}

static const char *mnemonic_stem(const struct c_expression *expression, unsigned result)
{
    if (expression->access.kind <= LOWER_STORE)
        return expression->access.kind == LOWER_LOAD ? "load_b32" : "store_b32";
    if (!expression->pointer->vgpr)
        return expression->names->global;
    return result ? expression->names->lds_returning : expression->names->lds;
}

/* `data` is the text of the operands that follow the address, each after a comma. */
static void emit_instruction(struct c_thread *thread, const struct c_expression *expression, unsigned result,
                             const char *data)
{
    const struct parameter *pointer = expression->pointer;
    struct source_access access = expression->access;
    access.discards_result = !result;
    char destination[16] = "", text[96];
    if (result)
        g_snprintf(destination, sizeof destination, "v%u, ", result);
    unsigned sgpr = 2 * (pointer - thread->parameters);
    if (pointer->vgpr)
        g_snprintf(text, sizeof text, "ds_%s %sv%u%s", mnemonic_stem(expression, result), destination,
                   pointer->vgpr, data);
    else
        g_snprintf(text, sizeof text, "global_%s%s %sv0%s, s[%u:%u]",
                   access.kind > LOWER_STORE ? "atomic_" : "", mnemonic_stem(expression, result), destination,
                   data, sgpr, sgpr + 1);
    emit_access(&thread->emitter, &access, text, result);
}

static void emit_write(struct c_thread *thread, const struct c_expression *expression, struct c_value value,
                       unsigned result)
{
    char data[16];
    g_snprintf(data, sizeof data, ", v%u", emit_in_vgpr(&thread->emitter, value));
    emit_instruction(thread, expression, result, data);
}

/* Sets VCC if it succeeds. Otherwise what it read replaces what was expected. */
static void emit_compare_swap(struct c_thread *thread, const struct c_expression *expression)
{
    struct emitter *emitter = &thread->emitter;
    if (!thread->swap_pair) {
        thread->swap_pair = emitter_new_vgpr(emitter);
        emitter_new_vgpr(emitter);
    }
    unsigned desired = thread->swap_pair, expected = desired + 1, old = emitter_temporary(emitter);
    if (emitter->scanner->failed)
        return;
    emit_move(emitter, desired, evaluate(thread, expression->right));
    expression_emit_into(thread, expression->left, expected);
    emit_in_vgpr(emitter, (struct c_value){expected});
    char data[32];
    g_snprintf(data, sizeof data, expression->pointer->vgpr ? ", v%u, v%u" : ", v[%u:%u]", desired, expected);
    emit_instruction(thread, expression, old, data);
    emit(emitter, "v_cmp_eq_u32 vcc_lo, v%u, v%u", emit_in_vgpr(emitter, (struct c_value){old}), expected);

    if (expression->left->kind == EXPRESSION_VALUE) {
        emit_move(emitter, expression->left->value.vgpr, (struct c_value){old});
        return;
    }
    struct c_expression store = *expression->left;
    store.access.kind = LOWER_STORE;
    struct forward_label succeeded = emit_forward_branch(emitter, "s_cbranch_vccnz");
    emit_write(thread, &store, (struct c_value){old}, 0);
    emit_forward_label(emitter, &succeeded);
}

static bool is_compare_swap(const struct c_expression *expression)
{
    return expression->kind == EXPRESSION_ACCESS && expression->access.kind == LOWER_COMPARE_SWAP;
}

static bool is_truth_value(const struct c_expression *expression)
{
    return expression->kind == EXPRESSION_COMPARISON || expression->kind == EXPRESSION_AND ||
           expression->kind == EXPRESSION_OR || is_compare_swap(expression);
}

void expression_emit_test(struct c_thread *thread, const struct c_expression *expression)
{
    struct emitter *emitter = &thread->emitter;
    if (expression->kind == EXPRESSION_COMPARISON) {
        emit_binary(thread, expression, 0);
    } else if (is_compare_swap(expression)) {
        emit_compare_swap(thread, expression);
    } else if (is_truth_value(expression)) {
        expression_emit_test(thread, expression->left);
        struct forward_label decided = emit_forward_branch(
            emitter, expression->kind == EXPRESSION_AND ? "s_cbranch_vccz" : "s_cbranch_vccnz");
        expression_emit_test(thread, expression->right);
        emit_forward_label(emitter, &decided);
    } else {
        emit(emitter, "v_cmp_ne_u32 vcc_lo, 0, %s", emit_use(emitter, evaluate(thread, expression)).text);
    }
}

void expression_emit_into(struct c_thread *thread, const struct c_expression *expression, unsigned vgpr)
{
    struct emitter *emitter = &thread->emitter;
    bool is_access = expression->kind == EXPRESSION_ACCESS;
    if (is_truth_value(expression)) {
        expression_emit_test(thread, expression);
        emit(emitter, "v_cndmask_b32 %s, 0, 1, vcc_lo", emit_use(emitter, (struct c_value){vgpr}).text);
    } else if (expression->kind == EXPRESSION_VALUE) {
        emit_move(emitter, vgpr, expression->value);
    } else if (expression->kind == EXPRESSION_ARITHMETIC) {
        emit_binary(thread, expression, vgpr);
    } else if (is_access && expression->access.kind == LOWER_LOAD) {
        emit_instruction(thread, expression, vgpr, "");
    } else if (is_access && expression->access.kind == LOWER_RMW) {
        emit_write(thread, expression, evaluate(thread, expression->right), vgpr);
    } else {
        scanner_fail(emitter->scanner, (struct span){emitter->scanner->at, 0},
                     "a store, fence or barrier has no value");
    }
}

static void emit_barrier(struct emitter *emitter, struct fence fence)
{
    emit_fence(emitter, (struct fence){ORDERING_RELEASE, fence.scope, fence.spaces});
    emit(emitter, "s_barrier_signal -1");
    emit(emitter, "s_barrier_wait -1");
    emit_fence(emitter, (struct fence){ORDERING_ACQUIRE, fence.scope, fence.spaces});
}

static bool can_discard_result(const struct c_expression *expression)
{
    if (expression->kind != EXPRESSION_ACCESS)
        return false;
    /* LDS has no exchange that returns nothing. */
    return expression->access.kind == LOWER_STORE ||
           (expression->access.kind == LOWER_RMW && mnemonic_stem(expression, 0));
}

void expression_emit_statement(struct c_thread *thread, const struct c_expression *expression)
{
    if (expression->kind == EXPRESSION_FENCE)
        emit_fence(&thread->emitter, expression->fence);
    else if (expression->kind == EXPRESSION_BARRIER)
        emit_barrier(&thread->emitter, expression->fence);
    else if (can_discard_result(expression))
        emit_write(thread, expression, evaluate(thread, expression->right), 0);
    else
        evaluate(thread, expression);
}
