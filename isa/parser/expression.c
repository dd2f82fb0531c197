#include "isa/parser/expression.h"

#define PAIR(first, second) ((first) << 8 | (second))

static const struct {
    int operation;
    int precedence;
} operators[] = {
    {PAIR('|', '|'), 1},
    {PAIR('&', '&'), 2},
    {PAIR('=', '='), 3},
    {PAIR('!', '='), 3},
    {PAIR('<', '='), 3},
    {PAIR('>', '='), 3},
    {PAIR('<', '<'), 6},
    {PAIR('>', '>'), 6},
    {'<', 3},
    {'>', 3},
    {'+', 4},
    {'-', 4},
    {'|', 5},
    {'&', 5},
    {'^', 5},
    {'*', 6},
    {'/', 6},
    {'%', 6},
};

static const struct {
    const char *name;
    unsigned relocation;
} specifiers[] = {
    {"lo", RELOCATION_LOW},
    {"hi", RELOCATION_HIGH},
    {"rel32", RELOCATION_RELATIVE},
    {"rel64", RELOCATION_RELATIVE},
    {"abs32", RELOCATION_ABSOLUTE},
    {"abs64", RELOCATION_ABSOLUTE},
    {"gotpcrel", RELOCATION_RELATIVE | RELOCATION_TABLE},
    {"gotpcrel32", RELOCATION_RELATIVE | RELOCATION_TABLE},
};

static int64_t arithmetic(int operation, uint64_t left, uint64_t right)
{
    switch (operation) {
    case '+':
        return (int64_t)(left + right);
    case '-':
        return (int64_t)(left - right);
    case '*':
        return (int64_t)(left * right);
    case '&':
        return (int64_t)(left & right);
    case '|':
        return (int64_t)(left | right);
    case '^':
        return (int64_t)(left ^ right);
    case PAIR('<', '<'):
        return (int64_t)(left << (right & 63));
    case PAIR('>', '>'):
        return (int64_t)(left >> (right & 63));
    case PAIR('&', '&'):
        return left && right;
    case PAIR('|', '|'):
        return left || right;
    /* A comparison that holds is -1. */
    case PAIR('=', '='):
        return -(left == right);
    case PAIR('!', '='):
        return -(left != right);
    case PAIR('<', '='):
        return -((int64_t)left <= (int64_t)right);
    case PAIR('>', '='):
        return -((int64_t)left >= (int64_t)right);
    case '<':
        return -((int64_t)left < (int64_t)right);
    default:
        return -((int64_t)left > (int64_t)right);
    }
}

bool operator_apply(int operation, int64_t left, int64_t right, int64_t *result)
{
    if (operation != '/' && operation != '%')
        *result = arithmetic(operation, left, right);
    else if (right == -1)
        *result = operation == '/' ? arithmetic('-', 0, left) : 0;
    else if (right != 0)
        *result = operation == '/' ? left / right : left % right;
    else
        return false;
    return true;
}

struct expression_parser {
    struct cursor *cursor;
    struct symbols *symbols;
    unsigned depth;
};

static const struct link_formula *new_node(struct expression_parser *parse, struct link_formula node)
{
    return arena_copy(&parse->symbols->arena, &node, sizeof node);
}

static const struct link_formula *as_node(struct expression_parser *parse, struct expression_value value)
{
    return value.formula ? value.formula : new_node(parse, (struct link_formula){.constant = value.constant});
}

static bool too_deep(struct expression_parser *parse)
{
    return cursor_fail(parse->cursor, cursor_upcoming(parse->cursor),
                       "expression is nested more than %d deep", EXPRESSION_DEPTH_LIMIT);
}

static bool combine(struct expression_parser *parse, int operation, struct expression_value *left,
                    struct expression_value right)
{
    if (!left->formula && !right.formula)
        return operator_apply(operation, left->constant, right.constant, &left->constant) ||
               cursor_fail(parse->cursor, (struct span){parse->cursor->at - 1, 1}, "division by zero");
    struct link_formula node = {
        .operation = operation, .left = as_node(parse, *left), .right = as_node(parse, right)};
    node.depth = MAX(node.left->depth, node.right->depth) + 1;
    left->formula = new_node(parse, node);
    return node.depth <= EXPRESSION_DEPTH_LIMIT || too_deep(parse);
}

static bool parse_relocation(struct cursor *cursor, unsigned *relocation)
{
    while (cursor_accept(cursor, '@')) {
        struct span name = cursor_word(cursor);
        size_t i = 0;
        while (i < G_N_ELEMENTS(specifiers) && !span_is(name, specifiers[i].name))
            i++;
        if (i == G_N_ELEMENTS(specifiers))
            return cursor_fail(cursor, name, "unknown relocation '@%.*s'", SPAN_ARGS(name));
        *relocation |= specifiers[i].relocation;
    }
    return true;
}

static bool use_symbol(struct expression_parser *parse, struct symbol *symbol, struct span spelling,
                       struct expression_value *value)
{
    parse->symbols->uses++;
    struct link_formula leaf = {.symbol = symbol, .spelling = spelling};
    if (!parse_relocation(parse->cursor, &leaf.relocation))
        return false;
    if (symbol->kind == SYMBOL_CONSTANT && !leaf.relocation)
        *value = (struct expression_value){.constant = symbol->value};
    else
        *value = (struct expression_value){.formula = new_node(parse, leaf)};
    return true;
}

static bool parse_number(struct expression_parser *parse, struct span word, struct expression_value *value)
{
    const char *at = word.start, *end = span_end(word);
    unsigned base = word.length > 1 && *at == '0' ? 8 : 10;
    if (base == 8 && word.length > 2 && strchr("xXbB", at[1])) {
        base = g_ascii_tolower(at[1]) == 'x' ? 16 : 2;
        at += 2;
    }
    uint64_t number = 0;
    for (; at < end && g_ascii_isxdigit(*at); at++) {
        unsigned digit = digit_value(*at);
        if (digit >= base)
            break;
        if (__builtin_mul_overflow(number, base, &number) || __builtin_add_overflow(number, digit, &number))
            return cursor_fail(parse->cursor, word, "'%.*s' does not fit in 64 bits", SPAN_ARGS(word));
    }
    if (at + 1 == end && strchr("bBfF", *at)) {
        bool forward = g_ascii_tolower(*at) == 'f';
        return use_symbol(parse, symbols_numbered(parse->symbols, span_between(word.start, at), forward),
                          word, value);
    }
    *value = (struct expression_value){.constant = (int64_t)number};
    return at == end || cursor_fail(parse->cursor, word, "'%.*s' is not an integer", SPAN_ARGS(word));
}

static bool parse_binary(struct expression_parser *parse, int weakest, struct expression_value *value);

static bool parse_term(struct expression_parser *parse, struct expression_value *value)
{
    struct cursor *cursor = parse->cursor;
    char first = cursor_peek(cursor);
    if (g_ascii_isdigit(first))
        return parse_number(parse, cursor_word(cursor), value);
    if (is_name_letter(first) || first == '"') {
        struct span name = cursor_name(cursor);
        return use_symbol(parse, symbols_get(parse->symbols, name), name, value);
    }
    if (!first || !strchr("(+-~!", first))
        return cursor_fail_expecting(cursor, "a number or a name");
    if (++parse->depth > EXPRESSION_DEPTH_LIMIT)
        return too_deep(parse);
    cursor->at++;
    if (!(first == '(' ? parse_binary(parse, 1, value) && cursor_expect(cursor, ')')
                       : parse_term(parse, value)))
        return false;
    parse->depth--;
    struct expression_value minus_one = {.constant = -1};
    if (first == '!')
        return combine(parse, PAIR('=', '='), value, (struct expression_value){0}) &&
               combine(parse, '*', value, minus_one);
    return first == '(' || first == '+' || combine(parse, first == '-' ? '*' : '^', value, minus_one);
}

static bool parse_binary(struct expression_parser *parse, int weakest, struct expression_value *value)
{
    struct cursor *cursor = parse->cursor;
    if (!parse_term(parse, value))
        return false;
    for (char first; (first = cursor_peek(cursor)) && first != ',' && !is_name_letter(first);) {
        int pair =
            cursor->at + 1 < cursor->end ? PAIR((unsigned char)first, (unsigned char)cursor->at[1]) : 0;
        size_t i = 0;
        while (i < G_N_ELEMENTS(operators) && operators[i].operation != pair &&
               operators[i].operation != first)
            i++;
        if (i == G_N_ELEMENTS(operators) || operators[i].precedence < weakest)
            break;
        cursor->at += operators[i].operation == pair ? 2 : 1;
        struct expression_value right;
        if (!parse_binary(parse, operators[i].precedence + 1, &right) ||
            !combine(parse, operators[i].operation, value, right))
            return false;
    }
    return true;
}

bool expression_parse(struct cursor *cursor, struct symbols *symbols, struct expression_value *value)
{
    return parse_binary(&(struct expression_parser){cursor, symbols, 0}, 1, value);
}

bool expression_parse_term(struct cursor *cursor, struct symbols *symbols, struct expression_value *value)
{
    return parse_term(&(struct expression_parser){cursor, symbols, 0}, value);
}

static const struct link_formula *first_symbol(const struct link_formula *expression)
{
    if (!expression->operation)
        return expression->symbol ? expression : NULL;
    const struct link_formula *left = first_symbol(expression->left);
    return left ? left : first_symbol(expression->right);
}

bool expression_constant(struct cursor *cursor, struct symbols *symbols, int64_t least, int64_t most,
                         int64_t *result)
{
    cursor_peek(cursor);
    const char *start = cursor->at;
    struct expression_value value;
    if (!expression_parse(cursor, symbols, &value))
        return false;
    if (value.formula) {
        struct span name = first_symbol(value.formula)->spelling;
        g_autofree char *hint = symbols_suggest(symbols, name);
        return cursor_fail(cursor, name, "'%.*s' is not a known number here%s", SPAN_ARGS(name), hint);
    }
    *result = value.constant;
    return (*result >= least && *result <= most) ||
           cursor_fail(cursor, span_trim(span_between(start, cursor->at)),
                       "%" G_GINT64_FORMAT " is out of range; expected %" G_GINT64_FORMAT
                       " to %" G_GINT64_FORMAT,
                       *result, least, most);
}
