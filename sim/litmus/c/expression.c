/* Reads expressions. */
#include "sim/litmus/c/expression.h"

/* Where one spelling starts with another, the longer comes first. */
static const struct binary_operator operators[] = {
    {"||", 1, EXPRESSION_OR},
    {"&&", 2, EXPRESSION_AND},
    {"|", 3, EXPRESSION_ARITHMETIC, "v_or_b32"},
    {"^", 4, EXPRESSION_ARITHMETIC, "v_xor_b32"},
    {"&", 5, EXPRESSION_ARITHMETIC, "v_and_b32"},
    {"==", 6, EXPRESSION_COMPARISON, "v_cmp_eq_u32"},
    {"!=", 6, EXPRESSION_COMPARISON, "v_cmp_ne_u32"},
    {"<<", 8, EXPRESSION_ARITHMETIC, "v_lshlrev_b32", true},
    {">>", 8, EXPRESSION_ARITHMETIC, "v_ashrrev_i32", true},
    {"<=", 7, EXPRESSION_COMPARISON, "v_cmp_le_i32"},
    {">=", 7, EXPRESSION_COMPARISON, "v_cmp_ge_i32"},
    {"<", 7, EXPRESSION_COMPARISON, "v_cmp_lt_i32"},
    {">", 7, EXPRESSION_COMPARISON, "v_cmp_gt_i32"},
    {"+", 9, EXPRESSION_ARITHMETIC, "v_add_nc_u32"},
    {"-", 9, EXPRESSION_ARITHMETIC, "v_sub_nc_u32"},
    {"*", 10, EXPRESSION_ARITHMETIC, "v_mul_lo_u32"},
};

struct c_expression *expression_new(struct c_thread *thread, struct c_expression expression)
{
    return arena_copy(&thread->frame->test->arena, &expression, sizeof expression);
}

static const struct c_expression *constant(struct c_thread *thread, int32_t number)
{
    return expression_new(thread, (struct c_expression){EXPRESSION_VALUE, {.constant = number}});
}

const struct c_expression *expression_binary(struct c_thread *thread, const char *spelling,
                                             const struct c_expression *left,
                                             const struct c_expression *right)
{
    const struct binary_operator *binary = operators;
    while (!g_str_equal(binary->spelling, spelling))
        binary++;
    return expression_new(thread, (struct c_expression){binary->kind, .binary = binary, left, right});
}

unsigned variable_find(const struct c_thread *thread, struct span name)
{
    const GArray *aliases = thread->thread->aliases;
    for (unsigned i = 0; i < aliases->len; i++)
        if (span_equal(name, span_of(g_array_index(aliases, struct register_alias, i).name)))
            return g_array_index(aliases, struct register_alias, i).range.first - REG_VGPR;
    return 0;
}

static const struct parameter *parameter_find(const struct c_thread *thread, struct span name)
{
    for (unsigned i = 0; i < thread->parameter_count; i++)
        if (span_equal(name, thread->parameters[i].name))
            return &thread->parameters[i];
    return NULL;
}

unsigned variable_need(struct c_thread *thread, struct span name)
{
    unsigned vgpr = variable_find(thread, name);
    if (!vgpr)
        scanner_fail(&thread->frame->scanner, name,
                     parameter_find(thread, name) ? "'%.*s' is a pointer, and only ints can be values here"
                                                  : "'%.*s' is not declared",
                     SPAN_ARGS(name));
    return vgpr;
}

struct c_expression *dereference_read(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    struct span name = scanner_name(scanner, "one of the thread's parameters");
    const struct parameter *pointer = parameter_find(thread, name);
    if (!pointer) {
        scanner_fail(scanner, name, "'%.*s' is not one of this thread's parameters", SPAN_ARGS(name));
        pointer = thread->parameters;
    }
    struct source_access load = {LOWER_LOAD,
                                 .spaces = pointer->vgpr ? ADDRESS_SPACE_LDS : ADDRESS_SPACE_GLOBAL,
                                 .is_volatile = pointer->is_volatile};
    return expression_new(thread,
                          (struct c_expression){EXPRESSION_ACCESS, .access = load, .pointer = pointer});
}

static const struct c_expression *read_constant(struct c_thread *thread, bool is_negative)
{
    struct scanner *scanner = &thread->frame->scanner;
    const char *start = scanner->at;
    uint64_t number = scanner_number(scanner);
    number = is_negative ? -number : number;
    return constant(thread, frame_fit_number(thread->frame, span_between(start, scanner->at), number, false));
}

static const struct c_expression *read_named(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    struct span name = scanner_name(scanner, "an expression");
    if (scanner_accept(scanner, "("))
        return call_read(thread, name);
    if (span_is(name, "true") || span_is(name, "false"))
        return constant(thread, span_is(name, "true"));
    return expression_new(thread, (struct c_expression){EXPRESSION_VALUE, {variable_need(thread, name)}});
}

static const struct c_expression *read_unary(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    const struct c_expression *result;
    if (!scanner_enter(scanner)) {
        result = constant(thread, 0);
    } else if (scanner_accept(scanner, "(")) {
        result = expression_read(thread);
        scanner_expect(scanner, ")");
    } else if (scanner_accept(scanner, "*")) {
        result = dereference_read(thread);
    } else if (scanner_accept(scanner, "!")) {
        result = expression_binary(thread, "==", constant(thread, 0), read_unary(thread));
    } else if (scanner_accept(scanner, "~")) {
        result = expression_binary(thread, "^", constant(thread, -1), read_unary(thread));
    } else if (scanner_accept(scanner, "-")) {
        result = g_ascii_isdigit(scanner_peek(scanner))
                     ? read_constant(thread, true)
                     : expression_binary(thread, "-", constant(thread, 0), read_unary(thread));
    } else {
        result = g_ascii_isdigit(scanner_peek(scanner)) ? read_constant(thread, false) : read_named(thread);
    }
    scanner_leave(scanner);
    return result;
}

static const struct binary_operator *peek_operator(struct scanner *scanner)
{
    char next = scanner_peek(scanner);
    struct span rest = span_between(scanner->at, span_end(scanner->text));
    if (next == '/' || next == '%' || next == '?')
        scanner_fail(scanner, (struct span){scanner->at, 1}, "the operator '%c' is not supported", next);
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
        if (next == *operators[i].spelling && span_starts_with(rest, operators[i].spelling))
            return &operators[i];
    return NULL;
}

static const struct c_expression *read_above(struct c_thread *thread, unsigned precedence)
{
    struct scanner *scanner = &thread->frame->scanner;
    const struct c_expression *left = read_unary(thread);
    /* A chain of operators makes a tree as deep as it is long. */
    unsigned nesting = scanner->nesting;
    for (const struct binary_operator *binary;
         (binary = peek_operator(scanner)) && binary->precedence > precedence && scanner_enter(scanner);) {
        scanner_accept(scanner, binary->spelling);
        left = expression_binary(thread, binary->spelling, left, read_above(thread, binary->precedence));
    }
    scanner->nesting = nesting;
    return left;
}

const struct c_expression *expression_read(struct c_thread *thread)
{
    return read_above(thread, 0);
}
