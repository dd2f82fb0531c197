#include "sim/litmus/c/expression.h"

#include "sim/litmus/c/calls.h"
#include "sim/litmus/c/types.h"

enum { ADDITIVE = 9 };

/* Where one spelling starts with another, the longer comes first. */
static const struct binary_spelling {
    const char *spelling;
    unsigned precedence;
    enum c_operator operator;
} spellings[] = {
    {"||", 1, OPERATOR_EITHER},   {"&&", 2, OPERATOR_BOTH},       {"|", 3, OPERATOR_OR},
    {"^", 4, OPERATOR_XOR},       {"&", 5, OPERATOR_AND},         {"==", 6, OPERATOR_EQUAL},
    {"!=", 6, OPERATOR_UNEQUAL},  {"<<", 8, OPERATOR_SHIFT_LEFT}, {">>", 8, OPERATOR_SHIFT_RIGHT},
    {"<=", 7, OPERATOR_AT_MOST},  {">=", 7, OPERATOR_AT_LEAST},   {"<", 7, OPERATOR_LESS},
    {">", 7, OPERATOR_GREATER},   {"+", ADDITIVE, OPERATOR_ADD},  {"-", ADDITIVE, OPERATOR_SUBTRACT},
    {"*", 10, OPERATOR_MULTIPLY}, {"/", 10, OPERATOR_DIVIDE},     {"%", 10, OPERATOR_REMAINDER},
};

static const struct c_expression *read_unary(struct c_thread *thread);
static const struct c_expression *read_above(struct c_thread *thread, unsigned precedence);

/* herd lets a test use a variable after its block has closed. */
struct c_variable *variable_find(struct c_thread *thread, struct span name)
{
    struct c_variable *found = NULL;
    for (struct c_variable *at = thread->variables; at < thread->variables + thread->variable_count; at++)
        if (span_equal(name, at->name) &&
            (!found || (at->is_in_scope && (!found->is_in_scope || at->depth > found->depth))))
            found = at;
    return found;
}

const struct c_expression *variable_expression(struct c_thread *thread, const struct c_variable *variable,
                                               const struct c_expression *index)
{
    struct c_expression named = {EXPRESSION_VALUE, variable->type,
                                 .value = {variable->vgpr, .is_wide = c_type_is_wide(variable->type)},
                                 .is_assignable = true};
    if (index && index->kind == EXPRESSION_VALUE && !index->value.vgpr &&
        (uint64_t)index->value.constant < variable->length) {
        named.value.vgpr += index->value.constant * c_type_registers(variable->type);
    } else if (index) {
        named.kind = EXPRESSION_ELEMENT;
        named.array = variable;
        named.index = expression_converted(thread, index, C_INT);
    }
    return expression_new(thread, named);
}

/* A plain load of what the parameter points to. NULL if the name is not a parameter's here. */
static struct c_expression *pointee_of(struct c_thread *thread, struct span name)
{
    const struct c_variable *variable = variable_find(thread, name);
    for (const struct parameter *at = thread->parameters; at < thread->parameters + thread->parameter_count;
         at++)
        if (span_equal(name, at->name) && !(variable && variable->is_in_scope)) {
            struct source_access load = {LOWER_LOAD,
                                         .spaces = at->vgpr ? ADDRESS_SPACE_LDS : ADDRESS_SPACE_GLOBAL,
                                         .is_volatile = at->is_volatile};
            return expression_new(thread,
                                  (struct c_expression){EXPRESSION_ACCESS, at->type, .is_assignable = true,
                                                        .pointer = at, .access = load});
        }
    return NULL;
}

static const struct c_expression *read_object(struct c_thread *thread, bool takes_sums);

/* "x", "&x[1]", "&r" or "(x + 1)", as the thing that it points to. */
static const struct c_expression *read_simple_pointer(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    if (scanner_accept(scanner, "&"))
        return read_unary(thread);
    if (scanner_accept(scanner, "(")) {
        const struct c_expression *object = read_object(thread, true);
        scanner_expect(scanner, ")");
        return object;
    }
    struct span name = scanner_name(scanner, "one of the thread's parameters");
    const struct c_expression *object = pointee_of(thread, name);
    if (!object)
        scanner_fail(scanner, name, "'%.*s' is not one of this thread's parameters", SPAN_ARGS(name));
    else if (scanner_accept(scanner, "++") || scanner_accept(scanner, "--"))
        scanner_fail(scanner, span_between(name.start, scanner->at),
                     "this moves the pointer, which is not supported");
    return object ? object : expression_int(thread, 0);
}

static const struct c_expression *read_object(struct c_thread *thread, bool takes_sums)
{
    struct scanner *scanner = &thread->frame->scanner;
    unsigned nesting = scanner->nesting;
    const struct c_expression *object =
        scanner_enter(scanner) ? read_simple_pointer(thread) : expression_int(thread, 0);
    for (bool adds; takes_sums && object->kind == EXPRESSION_ACCESS && scanner_enter(scanner) &&
                    ((adds = scanner_accept(scanner, "+")) || scanner_accept(scanner, "-"));) {
        struct c_expression *moved = expression_new(thread, *object);
        moved->index =
            expression_binary(thread, object->index ? object->index : expression_int(thread, 0),
                              adds ? OPERATOR_ADD : OPERATOR_SUBTRACT, read_above(thread, ADDITIVE));
        object = moved;
    }
    scanner->nesting = nesting;
    return object;
}

static const struct c_expression *read_pointer_argument(struct c_thread *thread)
{
    return read_object(thread, true);
}

static bool parse_digits(struct span digits, uint64_t *number)
{
    if (*digits.start != '0' || span_starts_with(digits, "0x"))
        return span_number(digits, UINT64_MAX, number);
    *number = 0;
    for (size_t i = 0; i < digits.length; i++) {
        if (digits.start[i] < '0' || digits.start[i] > '7' || *number >> 61)
            return false;
        *number = *number * 8 + (digits.start[i] - '0');
    }
    return true;
}

/* It has the first type that holds it, of those that C11 6.4.4.1 lists for its base and suffix. */
static const struct c_expression *read_constant(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    struct span word = scanner_token(scanner), digits = word;
    struct c_type type = C_INT;
    for (; strchr("uUlL", digits.start[digits.length - 1]); digits.length--)
        if (g_ascii_tolower(digits.start[digits.length - 1]) == 'u')
            type.is_unsigned = true;
        else
            type.bits = 64;
    uint64_t number = 0;
    if (!parse_digits(digits, &number))
        scanner_fail(scanner, word, "'%.*s' is not a number of at most 64 bits", SPAN_ARGS(word));
    if (number > (type.is_unsigned || *digits.start == '0' ? UINT32_MAX : INT32_MAX))
        type.bits = 64;
    type.is_unsigned |= number > (c_type_is_wide(type) ? INT64_MAX : INT32_MAX);
    return expression_value(thread, type, (struct c_value){.constant = (int64_t)number});
}

static const struct c_expression *read_named(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    struct span name = scanner_name(scanner, "an expression");
    if (scanner_accept(scanner, "("))
        return call_read(thread, name, &(struct argument_readers){argument_read, read_pointer_argument});
    if (span_is(name, "true") || span_is(name, "false"))
        return expression_int(thread, span_is(name, "true"));
    const struct c_expression *index = scanner_accept(scanner, "[") ? expression_read(thread) : NULL;
    if (index)
        scanner_expect(scanner, "]");
    struct c_expression *pointee = pointee_of(thread, name);
    const struct c_variable *variable = pointee ? NULL : variable_find(thread, name);
    if (pointee && index) {
        pointee->index = index;
        return pointee;
    }
    if (variable && !variable->length == !index)
        return variable_expression(thread, variable, index);
    scanner_fail(scanner, name,
                 !pointee && !variable ? "'%.*s' is not declared"
                 : index               ? "'%.*s' is not an array"
                                       : "'%.*s' is a pointer, and only integers can be values here",
                 SPAN_ARGS(name));
    return expression_int(thread, 0);
}

static enum c_operator accept_step(struct scanner *scanner)
{
    return scanner_accept(scanner, "++")   ? OPERATOR_ADD
           : scanner_accept(scanner, "--") ? OPERATOR_SUBTRACT
                                           : OPERATOR_NONE;
}

static const struct c_expression *read_postfix(struct c_thread *thread, const struct c_expression *operand)
{
    enum c_operator step = accept_step(&thread->frame->scanner);
    if (!step)
        return operand;
    struct c_expression *stepped = expression_assignment(thread, operand, step, expression_int(thread, 1));
    stepped->gives_old_value = true;
    return stepped;
}

/* After the opening bracket: a cast, or an expression. */
static const struct c_expression *read_bracketed(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    bool is_void = scanner_accept_word(scanner, "void");
    struct span word = scanner_peek_word(scanner);
    if (!is_void && (!is_type_word(word) || variable_find(thread, word))) {
        const struct c_expression *inner = expression_read(thread);
        scanner_expect(scanner, ")");
        return read_postfix(thread, inner);
    }
    struct c_type type = is_void ? C_VOID : type_read(scanner).type;
    scanner_expect(scanner, ")");
    return expression_converted(thread, read_unary(thread), type);
}

static const struct c_expression *read_prefixed(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    enum c_operator step = accept_step(scanner);
    if (step)
        return expression_assignment(thread, read_unary(thread), step, expression_int(thread, 1));
    if (scanner_accept(scanner, "("))
        return read_bracketed(thread);
    if (scanner_accept(scanner, "*"))
        return read_object(thread, false);
    if (scanner_accept(scanner, "!"))
        return expression_binary(thread, expression_int(thread, 0), OPERATOR_EQUAL, read_unary(thread));
    if (scanner_accept(scanner, "~"))
        return expression_binary(thread, expression_int(thread, -1), OPERATOR_XOR, read_unary(thread));
    bool negates = scanner_accept(scanner, "-");
    if (negates || scanner_accept(scanner, "+"))
        return expression_binary(thread, expression_int(thread, 0),
                                 negates ? OPERATOR_SUBTRACT : OPERATOR_ADD, read_unary(thread));
    return g_ascii_isdigit(scanner_peek(scanner)) ? read_constant(thread)
                                                  : read_postfix(thread, read_named(thread));
}

static const struct c_expression *read_unary(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    const struct c_expression *result =
        scanner_enter(scanner) ? read_prefixed(thread) : expression_int(thread, 0);
    scanner_leave(scanner);
    return result;
}

/* The binary operator that comes next, by itself or, if it `assigns`, with an "=" after it. */
static const struct binary_spelling *peek_operator(struct scanner *scanner, bool assigns)
{
    char next = scanner_peek(scanner);
    struct span rest = span_between(scanner->at, span_end(scanner->text));
    for (const struct binary_spelling *at = spellings; at < spellings + G_N_ELEMENTS(spellings); at++)
        if (next == *at->spelling && span_starts_with(rest, at->spelling)) {
            size_t length = strlen(at->spelling);
            bool is_compound =
                at->operator < OPERATOR_EQUAL && length < rest.length && rest.start[length] == '=';
            return is_compound == assigns ? at : NULL;
        }
    return NULL;
}

static const struct c_expression *read_above(struct c_thread *thread, unsigned precedence)
{
    struct scanner *scanner = &thread->frame->scanner;
    const struct c_expression *left = read_unary(thread);
    /* A chain of operators makes a tree as deep as it is long. */
    unsigned nesting = scanner->nesting;
    for (const struct binary_spelling *binary; (binary = peek_operator(scanner, false)) &&
                                               binary->precedence > precedence && scanner_enter(scanner);) {
        scanner_accept(scanner, binary->spelling);
        left = expression_binary(thread, left, binary->operator, read_above(thread, binary->precedence));
    }
    scanner->nesting = nesting;
    return left;
}

const struct c_expression *argument_read(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    scanner_enter(scanner);
    const struct c_expression *result = read_above(thread, 0);
    const struct binary_spelling *compound = peek_operator(scanner, true);
    if (compound)
        scanner_accept(scanner, compound->spelling);
    if (scanner_accept(scanner, "=")) {
        result = expression_assignment(thread, result, compound ? compound->operator : OPERATOR_NONE,
                                       argument_read(thread));
    } else if (scanner_accept(scanner, "?")) {
        const struct c_expression *if_true = expression_read(thread);
        scanner_expect(scanner, ":");
        result = expression_choice(thread, result, if_true, argument_read(thread));
    }
    scanner_leave(scanner);
    return result;
}

const struct c_expression *expression_read(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    unsigned nesting = scanner->nesting;
    const struct c_expression *result = argument_read(thread);
    while (scanner_accept(scanner, ",") && scanner_enter(scanner)) {
        const struct c_expression *next = argument_read(thread);
        result = expression_new(thread, (struct c_expression){EXPRESSION_SEQUENCE, next->type, result, next});
    }
    scanner->nesting = nesting;
    return result;
}
