#include "sim/litmus/c/tree.h"

struct c_expression *expression_new(struct c_thread *thread, struct c_expression expression)
{
    return arena_copy(&thread->frame->test->arena, &expression, sizeof expression);
}

const struct c_expression *expression_value(struct c_thread *thread, struct c_type type, struct c_value value)
{
    value.is_wide = c_type_is_wide(type);
    return expression_new(thread, (struct c_expression){EXPRESSION_VALUE, type, .value = value});
}

const struct c_expression *expression_int(struct c_thread *thread, int32_t number)
{
    return expression_value(thread, C_INT, (struct c_value){.constant = number});
}

static void fail_here(struct c_thread *thread, const char *message)
{
    struct scanner *scanner = &thread->frame->scanner;
    scanner_fail(scanner, (struct span){scanner->at, 0}, "%s", message);
}

static int64_t converted_constant(int64_t number, struct c_type type)
{
    if (type.bits == 1)
        return number != 0;
    uint64_t at_top = (uint64_t)number << (64 - type.bits);
    return type.is_unsigned ? (int64_t)(at_top >> (64 - type.bits)) : (int64_t)at_top >> (64 - type.bits);
}

const struct c_expression *expression_converted(struct c_thread *thread, const struct c_expression *operand,
                                                struct c_type type)
{
    if (!operand->type.bits && type.bits)
        fail_here(thread, "a store, fence or barrier has no value");
    if (operand->type.bits == type.bits && operand->type.is_unsigned == type.is_unsigned)
        return operand;
    if (type.bits && operand->kind == EXPRESSION_VALUE && !operand->value.vgpr)
        return expression_value(
            thread, type, (struct c_value){.constant = converted_constant(operand->value.constant, type)});
    return expression_new(thread, (struct c_expression){EXPRESSION_CONVERSION, type, operand});
}

static struct c_type promoted(struct c_type type)
{
    return type.bits < C_INT.bits ? C_INT : type;
}

static struct c_type common_type(struct c_type a, struct c_type b)
{
    a = promoted(a);
    b = promoted(b);
    if (a.bits != b.bits)
        return a.bits > b.bits ? a : b;
    return (struct c_type){a.bits, a.is_unsigned || b.is_unsigned};
}

const struct c_expression *expression_binary(struct c_thread *thread, const struct c_expression *left,
                                             enum c_operator operator, const struct c_expression *right)
{
    struct c_type of_left = common_type(left->type, right->type), of_right = of_left;
    if (operator == OPERATOR_SHIFT_LEFT || operator == OPERATOR_SHIFT_RIGHT) {
        of_left = promoted(left->type);
        of_right = C_INT;
    } else if (operator >= OPERATOR_BOTH) {
        of_left = promoted(left->type);
        of_right = promoted(right->type);
    }
    return expression_new(
        thread, (struct c_expression){EXPRESSION_BINARY, operator >= OPERATOR_EQUAL ? C_INT : of_left,
                                      expression_converted(thread, left, of_left),
                                      expression_converted(thread, right, of_right), .operator = operator});
}

const struct c_expression *expression_choice(struct c_thread *thread, const struct c_expression *condition,
                                             const struct c_expression *left,
                                             const struct c_expression *right)
{
    struct c_type type = left->type.bits || right->type.bits ? common_type(left->type, right->type) : C_VOID;
    return expression_new(thread, (struct c_expression){EXPRESSION_CHOICE, type,
                                                        expression_converted(thread, left, type),
                                                        expression_converted(thread, right, type),
                                                        expression_converted(thread, condition, C_BOOL)});
}

struct c_expression *expression_assignment(struct c_thread *thread, const struct c_expression *target,
                                           enum c_operator operator, const struct c_expression *value)
{
    if (!target->is_assignable)
        fail_here(thread,
                  "only a variable, an element of an array or what a parameter points to can be changed");
    value = expression_converted(thread, value, operator ? promoted(value->type) : target->type);
    return expression_new(thread, (struct c_expression){EXPRESSION_ASSIGNMENT, target->type, target, value,
                                                        .operator = operator});
}
