#include "sim/litmus/c/statement.h"

struct c_loop {
    unsigned next, end; /* The labels for `continue` and `break`. */
};

/* A statement that may stand in the head of a `for`. */
struct simple_statement {
    unsigned variable; /* That it assigns to, or 0. */
    const struct c_expression *expression;
};

static void compile_statement(struct c_thread *thread, const struct c_loop *loop);

bool is_type_word(struct span word)
{
    static const char *const words[] = {"int",   "unsigned", "signed",  "uint",     "bool",
                                        "const", "volatile", "int32_t", "uint32_t", "private"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (span_equal(word, span_of(words[i])))
            return true;
    return false;
}

static void emit_simple(struct c_thread *thread, struct simple_statement statement)
{
    if (thread->frame->scanner.failed || !statement.expression)
        return;
    thread->emitter.temporaries_in_use = 0;
    if (statement.variable)
        expression_emit_into(thread, statement.expression, statement.variable);
    else
        expression_emit_statement(thread, statement.expression);
}

static void emit_test(struct c_thread *thread, const struct c_expression *condition)
{
    thread->emitter.temporaries_in_use = 0;
    if (!thread->frame->scanner.failed)
        expression_emit_test(thread, condition);
}

/* A name means one register throughout its thread, so that the condition can ask for its last value. */
static unsigned declare(struct c_thread *thread, struct span name)
{
    unsigned vgpr = variable_find(thread, name);
    if (vgpr || thread->frame->scanner.failed)
        return vgpr;
    vgpr = emitter_new_vgpr(&thread->emitter);
    struct register_alias alias = {arena_string(&thread->frame->test->arena, name.start, name.length),
                                   {REG_VGPR + vgpr, 1}};
    g_array_append_val(thread->thread->aliases, alias);
    return vgpr;
}

static void compile_declaration(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    while (is_type_word(scanner_peek_word(scanner)))
        scanner_word(scanner);
    do {
        if (scanner_peek(scanner) == '*')
            scanner_fail(scanner, (struct span){scanner->at, 1},
                         "variables that hold pointers are not supported");
        unsigned variable = declare(thread, scanner_name(scanner, "a variable's name"));
        if (scanner_accept(scanner, "="))
            emit_simple(thread, (struct simple_statement){variable, expression_read(thread)});
    } while (scanner_accept(scanner, ","));
}

/* What follows `target` in an assignment, as the new value. NULL if it is no assignment. */
static const struct c_expression *read_new_value(struct c_thread *thread, const struct c_expression *target)
{
    static const char *const compounds[] = {"+=", "-=", "*=", "&=", "|=", "^="};
    struct scanner *scanner = &thread->frame->scanner;
    bool increments = scanner_accept(scanner, "++");
    if (increments || scanner_accept(scanner, "--")) {
        struct c_expression step = {EXPRESSION_VALUE, {.constant = increments ? 1 : -1}};
        return expression_binary(thread, "+", target, expression_new(thread, step));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(compounds); i++)
        if (scanner_accept(scanner, compounds[i]))
            return expression_binary(thread, (char[]){*compounds[i], '\0'}, target, expression_read(thread));
    return !scanner_accept(scanner, "==") && scanner_accept(scanner, "=") ? expression_read(thread) : NULL;
}

static struct simple_statement read_store(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    const struct c_expression *load = dereference_read(thread);
    if (scanner_accept(scanner, "++") || scanner_accept(scanner, "--"))
        scanner_fail(scanner, (struct span){scanner->at - 2, 2},
                     "this moves the pointer, which is not supported");
    struct c_expression *store = expression_new(thread, *load);
    store->access.kind = LOWER_STORE;
    store->right = read_new_value(thread, load);
    return (struct simple_statement){0, store->right ? store : NULL};
}

static struct simple_statement read_simple(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    const char *start = scanner_peek_word(scanner).start;
    struct simple_statement statement = {0};
    bool increments = scanner_accept(scanner, "++"),
         is_prefixed = increments || scanner_accept(scanner, "--");
    if (!is_prefixed && scanner_accept(scanner, "*")) {
        statement = read_store(thread);
    } else if (is_prefixed || variable_find(thread, scanner_peek_word(scanner))) {
        statement.variable = variable_need(thread, scanner_name(scanner, "a variable"));
        struct c_expression old = {EXPRESSION_VALUE, {statement.variable}};
        struct c_expression step = {EXPRESSION_VALUE, {.constant = increments ? 1 : -1}};
        statement.expression = is_prefixed ? expression_binary(thread, "+", expression_new(thread, old),
                                                               expression_new(thread, step))
                                           : read_new_value(thread, expression_new(thread, old));
    }
    if (statement.expression)
        return statement;
    scanner->at = start;
    return (struct simple_statement){0, expression_read(thread)};
}

static void compile_simple(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    if (is_type_word(scanner_peek_word(scanner)))
        compile_declaration(thread);
    else if (scanner_peek(scanner) != ';')
        emit_simple(thread, read_simple(thread));
    scanner_expect(scanner, ";");
}

static const struct c_expression *read_condition(struct c_thread *thread)
{
    scanner_expect(&thread->frame->scanner, "(");
    const struct c_expression *condition = expression_read(thread);
    scanner_expect(&thread->frame->scanner, ")");
    return condition;
}

static void compile_if(struct c_thread *thread, const struct c_loop *loop)
{
    struct emitter *emitter = &thread->emitter;
    emit_test(thread, read_condition(thread));
    struct forward_label end = emit_forward_branch(emitter, "s_cbranch_vccz");
    compile_statement(thread, loop);
    if (scanner_accept_word(&thread->frame->scanner, "else")) {
        struct forward_label otherwise = end;
        end = emit_forward_branch(emitter, "s_branch");
        emitter->pending = otherwise.pending;
        emit_forward_label(emitter, &otherwise);
        compile_statement(thread, loop);
    }
    emit_forward_label(emitter, &end);
}

static struct c_loop new_loop(struct emitter *emitter, unsigned *top)
{
    *top = emitter->label_count;
    emitter->label_count += 3;
    emit_loop_label(emitter, *top);
    return (struct c_loop){*top + 1, *top + 2};
}

/* The condition may be NULL, and the step empty. */
static void compile_loop(struct c_thread *thread, const struct c_expression *condition,
                         struct simple_statement step)
{
    struct emitter *emitter = &thread->emitter;
    unsigned top;
    struct c_loop loop = new_loop(emitter, &top);
    if (condition) {
        emit_test(thread, condition);
        emit_loop_branch(emitter, "s_cbranch_vccz", loop.end);
    }
    compile_statement(thread, &loop);
    emit_loop_label(emitter, loop.next);
    emit_simple(thread, step);
    emit_loop_branch(emitter, "s_branch", top);
    emit_loop_label(emitter, loop.end);
}

static void compile_for(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    scanner_expect(scanner, "(");
    compile_simple(thread);
    const struct c_expression *condition = scanner_peek(scanner) == ';' ? NULL : expression_read(thread);
    scanner_expect(scanner, ";");
    struct simple_statement step =
        scanner_peek(scanner) == ')' ? (struct simple_statement){0} : read_simple(thread);
    scanner_expect(scanner, ")");
    compile_loop(thread, condition, step);
}

static void compile_do(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    unsigned top;
    struct c_loop loop = new_loop(&thread->emitter, &top);
    compile_statement(thread, &loop);
    emit_loop_label(&thread->emitter, loop.next);
    if (!scanner_accept_word(scanner, "while"))
        scanner_fail_expecting(scanner, "'while'");
    emit_test(thread, read_condition(thread));
    scanner_expect(scanner, ";");
    emit_loop_branch(&thread->emitter, "s_cbranch_vccnz", top);
    emit_loop_label(&thread->emitter, loop.end);
}

static void compile_jump(struct c_thread *thread, const struct c_loop *loop)
{
    struct scanner *scanner = &thread->frame->scanner;
    struct span word = scanner_word(scanner);
    if (span_is(word, "return"))
        emit(&thread->emitter, "s_endpgm");
    else if (!loop)
        scanner_fail(scanner, word, "this is not inside a loop");
    else
        emit_loop_branch(&thread->emitter, "s_branch", span_is(word, "break") ? loop->end : loop->next);
    scanner_expect(scanner, ";");
}

/* herd's comments may stand between statements, where "(* " could hardly be code. Labels name barriers. */
static void skip_remarks(struct scanner *scanner)
{
    if (scanner_peek(scanner) == '(' && scanner->at + 2 < span_end(scanner->text) &&
        g_ascii_isspace(scanner->at[2])) {
        scanner->in_c_code = false;
        scanner_peek(scanner);
        scanner->in_c_code = true;
    }
    struct span label = scanner_word(scanner);
    if (!label.length || !scanner_accept(scanner, ":"))
        scanner->at = label.start;
}

/* Shows the source above its code. */
static void quote_line(struct c_thread *thread)
{
    enum { LONGEST_QUOTE = 200 };
    const struct scanner *scanner = &thread->frame->scanner;
    if (scanner->at < thread->quoted_to)
        return;
    struct span rest = span_between(scanner->at, span_end(scanner->text)), line = {scanner->at, 0};
    span_next_line(&rest, &line);
    thread->quoted_to = span_end(line);
    g_autofree char *printable =
        text_printable(span_trim((struct span){line.start, MIN(line.length, LONGEST_QUOTE)}));
    /* The mark keeps the line from being taken for a word to wavesim. */
    g_string_append_c(g_string_append(g_string_append(thread->emitter.code, "  ; > "), printable), '\n');
}

static void compile_block(struct c_thread *thread, const struct c_loop *loop)
{
    struct scanner *scanner = &thread->frame->scanner;
    while (skip_remarks(scanner), !scanner->failed && !scanner_accept(scanner, "}"))
        compile_statement(thread, loop);
}

static void compile_statement(struct c_thread *thread, const struct c_loop *loop)
{
    struct scanner *scanner = &thread->frame->scanner;
    struct span word = scanner_peek_word(scanner);
    if (scanner_peek(scanner) != '{')
        quote_line(thread);
    scanner_enter(scanner);
    if (scanner_accept(scanner, "{"))
        compile_block(thread, loop);
    else if (scanner_accept_word(scanner, "if"))
        compile_if(thread, loop);
    else if (scanner_accept_word(scanner, "while"))
        compile_loop(thread, read_condition(thread), (struct simple_statement){0});
    else if (scanner_accept_word(scanner, "for"))
        compile_for(thread);
    else if (scanner_accept_word(scanner, "do"))
        compile_do(thread);
    else if (span_is(word, "break") || span_is(word, "continue") || span_is(word, "return"))
        compile_jump(thread, loop);
    else
        compile_simple(thread);
    scanner_leave(scanner);
}

void body_compile(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    scanner_expect(scanner, "{");
    scanner->in_c_code = true;
    compile_block(thread, NULL);
    scanner->in_c_code = false;
}
