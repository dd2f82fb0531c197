#include "sim/litmus/c/statement.h"

#include "sim/litmus/c/code.h"
#include "sim/litmus/c/expression.h"
#include "sim/litmus/c/types.h"

struct c_loop {
    unsigned next, end; /* The labels for `continue` and `break`. */
};

static void compile_statement(struct c_thread *thread, const struct c_loop *loop);

/* The expression may be NULL. */
static void emit_statement(struct c_thread *thread, const struct c_expression *expression)
{
    emitter_release(&thread->emitter);
    if (expression && !thread->frame->scanner.failed)
        expression_emit_effects(thread, expression);
}

static void emit_test(struct c_thread *thread, const struct c_expression *condition)
{
    emitter_release(&thread->emitter);
    condition = expression_converted(thread, condition, C_BOOL);
    if (!thread->frame->scanner.failed)
        expression_emit_test(thread, condition);
}

static void close_block(struct c_thread *thread)
{
    for (unsigned i = 0; i < thread->variable_count; i++)
        thread->variables[i].is_in_scope &= thread->variables[i].depth < thread->depth;
    thread->depth--;
}

/* Variables of one name that cannot be in scope together share their registers, so that the question can ask
 * for one that both branches of an `if` declare. It means the outermost. */
static const struct c_variable *declare(struct c_thread *thread, struct c_variable wanted)
{
    struct c_variable *shared = NULL;
    for (struct c_variable *at = thread->variables; at < thread->variables + thread->variable_count; at++) {
        if (!span_equal(at->name, wanted.name))
            continue;
        bool is_hidden = at->is_in_scope && at->depth < wanted.depth;
        wanted.is_observable &= !is_hidden;
        if (!is_hidden && !shared && at->length == wanted.length &&
            !memcmp(&at->type, &wanted.type, sizeof at->type))
            shared = at;
    }
    wanted.vgpr =
        shared ? shared->vgpr
               : emitter_new_vgprs(&thread->emitter, MAX(wanted.length, 1) * c_type_registers(wanted.type));
    if (thread->frame->scanner.failed)
        return NULL;
    for (struct c_variable *at = thread->variables; at < thread->variables + thread->variable_count; at++)
        if (span_equal(at->name, wanted.name)) {
            at->is_observable &= !wanted.is_observable;
            at->is_in_scope &= at->depth < wanted.depth;
        }
    shared = shared ? shared : &thread->variables[thread->variable_count++];
    *shared = wanted;
    return shared;
}

static void initialise(struct c_thread *thread, const struct c_variable *variable)
{
    struct scanner *scanner = &thread->frame->scanner;
    bool has_more = !variable->length || scanner_expect(scanner, "{");
    for (unsigned i = 0; i < MAX(variable->length, 1); i++) {
        has_more &= scanner_peek(scanner) != '}';
        const struct c_expression *value = has_more ? argument_read(thread) : expression_int(thread, 0);
        const struct c_expression *index = variable->length ? expression_int(thread, (int32_t)i) : NULL;
        emit_statement(thread, expression_assignment(thread, variable_expression(thread, variable, index),
                                                     OPERATOR_NONE, value));
        has_more = has_more && variable->length && scanner_accept(scanner, ",");
    }
    if (variable->length)
        scanner_expect(scanner, "}");
}

static void compile_declaration(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    struct c_type type = type_read(scanner).type;
    do {
        if (scanner_peek(scanner) == '*')
            scanner_fail(scanner, (struct span){scanner->at, 1},
                         "variables that hold pointers are not supported");
        struct c_variable wanted = {scanner_name(scanner, "a variable's name"), type, .depth = thread->depth,
                                    true, true};
        if (scanner_accept(scanner, "[")) {
            int64_t length = scanner_number(scanner);
            wanted.length = CLAMP(length, 1, VGPR_LIMIT);
            scanner_expect(scanner, "]");
        }
        const struct c_variable *variable = declare(thread, wanted);
        if (variable && scanner_accept(scanner, "="))
            initialise(thread, variable);
    } while (scanner_accept(scanner, ","));
}

static void compile_simple(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    struct span word = scanner_peek_word(scanner);
    if (span_is(word, "switch") || span_is(word, "goto"))
        scanner_fail(scanner, word, "'%.*s' is not supported", SPAN_ARGS(word));
    else if (is_type_word(word) && !variable_find(thread, word))
        compile_declaration(thread);
    else if (scanner_peek(scanner) != ';')
        emit_statement(thread, expression_read(thread));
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
        end = emit_else(emitter, &end);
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

/* The condition may be NULL, and so may the step. */
static void compile_loop(struct c_thread *thread, const struct c_expression *condition,
                         const struct c_expression *step)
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
    emit_statement(thread, step);
    emit_loop_branch(emitter, "s_branch", top);
    emit_loop_label(emitter, loop.end);
}

static void compile_for(struct c_thread *thread)
{
    struct scanner *scanner = &thread->frame->scanner;
    scanner_expect(scanner, "(");
    thread->depth++;
    compile_simple(thread);
    const struct c_expression *condition = scanner_peek(scanner) == ';' ? NULL : expression_read(thread);
    scanner_expect(scanner, ";");
    const struct c_expression *step = scanner_peek(scanner) == ')' ? NULL : expression_read(thread);
    scanner_expect(scanner, ")");
    compile_loop(thread, condition, step);
    close_block(thread);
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
    if (scanner_peek(scanner) == '(' && scanner->at + 2 < span_end(scanner->text) && scanner->at[1] == '*' &&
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
    thread->depth++;
    while (skip_remarks(scanner), !scanner->failed && !scanner_accept(scanner, "}"))
        compile_statement(thread, loop);
    close_block(thread);
}

static void compile_statement(struct c_thread *thread, const struct c_loop *loop)
{
    struct scanner *scanner = &thread->frame->scanner;
    struct span word = scanner_peek_word(scanner);
    if (scanner_peek(scanner) != '{')
        quote_line(thread);
    thread->emitter.position = scanner->at;
    scanner_enter(scanner);
    if (scanner_accept(scanner, "{"))
        compile_block(thread, loop);
    else if (scanner_accept_word(scanner, "if"))
        compile_if(thread, loop);
    else if (scanner_accept_word(scanner, "while"))
        compile_loop(thread, read_condition(thread), NULL);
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
