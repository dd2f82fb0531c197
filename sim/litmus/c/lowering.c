#include "sim/litmus/c/lowering.h"

#include "sim/litmus/c/statement.h"

#include <inttypes.h>

struct c_test {
    struct test_frame *frame;
    uint64_t used;                /* The locations that are some thread's parameters. */
    GString *registers, *threads; /* The GFX12 test's initial registers, and its code blocks. */
};

struct pointer_type {
    bool is_local, is_volatile;
};

/* The call decides whether an access is atomic, as in herd, whatever the type says. */
static struct pointer_type read_pointer_type(struct scanner *scanner)
{
    static const char *const others[] = {"atomic_int", "atomic_uint", "atomic_bool", "_Atomic", "global",
                                         "__global",   "local",       "__local",     "int",     NULL};
    struct pointer_type type = {0};
    do {
        struct span word = scanner_name(scanner, "the type of a pointer, such as 'atomic_int*'");
        const char *const *known = others;
        while (*known && !span_is(word, *known))
            known++;
        if (!*known && !is_type_word(word))
            scanner_fail_unknown(scanner, word, "32-bit integer type", others);
        type.is_local |= span_is(word, "local") || span_is(word, "__local");
        type.is_volatile |= span_is(word, "volatile");
    } while (!scanner->failed && !scanner_accept(scanner, "*"));
    if (scanner_peek(scanner) == '*')
        scanner_fail(scanner, (struct span){scanner->at, 1},
                     "locations that hold pointers are not supported");
    return type;
}

static void read_parameter(struct c_test *c, struct c_thread *thread)
{
    struct scanner *scanner = &c->frame->scanner;
    struct litmus_test *test = c->frame->test;
    struct pointer_type type = read_pointer_type(scanner);
    struct span name = scanner_name(scanner, "a location's name");
    if (thread->parameter_count == MAX_PARAMETERS)
        scanner_fail(scanner, name, "a thread may have at most %d parameters", MAX_PARAMETERS);
    struct location *location = scanner->failed ? NULL : frame_location(c->frame, name);
    if (!location)
        return;
    uint64_t bit = LOCATION_BIT(location - test->locations);
    if ((c->used & bit) && location->in_lds != type.is_local)
        scanner_fail(scanner, name, "'%s' is local in one thread and global in another", location->name);
    if (location->is_wide)
        scanner_fail(scanner, name, "'%s' has 64 bits, and C tests work on 32", location->name);
    c->used |= bit;
    location->in_lds = type.is_local;

    unsigned number = test->thread_count - 1, sgpr = 2 * thread->parameter_count;
    unsigned vgpr = type.is_local ? emitter_new_vgpr(&thread->emitter) : 0;
    thread->parameters[thread->parameter_count++] = (struct parameter){name, type.is_volatile, vgpr};
    char text[32];
    if (vgpr)
        g_snprintf(text, sizeof text, " %u:v%u=", number, vgpr);
    else
        g_snprintf(text, sizeof text, " %u:s[%u:%u]=", number, sgpr, sgpr + 1);
    g_string_append_c(g_string_append(g_string_append(c->registers, text), location->name), ';');
}

static void lower_thread(struct c_test *c, struct litmus_thread *placed)
{
    struct scanner *scanner = &c->frame->scanner;
    unsigned number = c->frame->test->thread_count - 1;
    struct c_thread thread = {c->frame, placed, .quoted_to = scanner->at};
    thread.emitter =
        (struct emitter){scanner, lowering_for(c->frame->test->target, NULL), c->threads, FIRST_VGPR};
    thread.emitter.lowering.spans_cus = !c->frame->test->cu_mode;

    g_string_append(c->registers, "\n ");
    scanner_expect(scanner, "(");
    if (!scanner_accept_word(scanner, "void") && scanner_peek(scanner) != ')')
        do
            read_parameter(c, &thread);
        while (scanner_accept(scanner, ","));
    scanner_expect(scanner, ")");

    if (placed->is_host)
        g_string_append_printf(c->threads, "P%u@host {\n", number);
    else
        g_string_append_printf(c->threads, "P%u@wg %u, cu %u {\n", number, placed->workgroup,
                               placed->cu % MAX_CUS_PER_WGP);
    body_compile(&thread);
    g_string_append(c->threads, "}\n\n");
    for (unsigned i = 0; i < placed->aliases->len; i++) {
        const struct register_alias *alias = &g_array_index(placed->aliases, struct register_alias, i);
        g_string_append_printf(c->registers, " alias %u:%s=v%u;", number, alias->name,
                               alias->range.first - REG_VGPR);
    }
}

static void write_head(const struct test_frame *frame, GString *text)
{
    const struct litmus_test *test = frame->test;
    g_string_append_printf(text, "GFX12 %s\n", test->name);
    if (frame->description.length)
        g_string_append_printf(text, "%.*s\n", SPAN_ARGS(frame->description));
    g_string_append(text, test->cu_mode ? "Mode=cu\n\n{\n " : "\n{\n ");
    for (const struct location *at = test->locations; at < test->locations + test->location_count; at++) {
        const char *kind = at->in_lds ? "lds" : at->kind != MEMORY_FINE ? memory_kind_names[at->kind] : "";
        g_string_append_printf(text, "%s%s %s=%" PRId64 ";", *kind ? " " : "", kind, at->name,
                               at->is_wide ? (int64_t)at->initial : (int32_t)at->initial);
    }
}

GString *lower_c_test(struct test_frame *frame)
{
    g_autoptr(GString) registers = g_string_new(NULL);
    g_autoptr(GString) threads = g_string_sized_new(1024);
    struct c_test c = {frame, 0, registers, threads};
    for (struct litmus_thread *thread; (thread = frame_read_thread_head(frame));)
        lower_thread(&c, thread);
    /* The question is read here only for its errors. With the aliases, it stands as it is in the GFX12 test.
     */
    struct span question = span_trim(span_between(frame->scanner.at, span_end(frame->scanner.text)));
    frame_read_question(frame);

    GString *text = g_string_sized_new(2048);
    if (!frame->scanner.failed) {
        write_head(frame, text);
        g_string_append(g_string_append(g_string_append(text, registers->str), "\n}\n\n"), threads->str);
        g_string_append_c(g_string_append_len(text, question.start, (gssize)question.length), '\n');
    }
    return text;
}
