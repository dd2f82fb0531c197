#include "sim/litmus/c/lowering.h"

#include "sim/litmus/c/statement.h"
#include "sim/litmus/c/types.h"

#include <inttypes.h>

struct c_test {
    struct test_frame *frame;
    bool for_language;
    /* Locations: those that are a parameter of some thread, and of several. */
    uint64_t used, shared;
    uint64_t unprotected;         /* Those with an access that is plain, or of less than the widest scope. */
    GString *registers, *threads; /* The GFX12 test's initial registers, and its code blocks. */
};

static struct declared_type read_pointer_type(struct scanner *scanner)
{
    static const char *const usual[] = {"atomic_int", "atomic_uint", "atomic_long", "atomic_flag", "global",
                                        "local",      "int",         "unsigned",    "volatile",    NULL};
    struct span start = scanner_peek_word(scanner);
    struct declared_type declared = type_read(scanner);
    struct span word = scanner_peek_word(scanner);
    if (word.start == start.start && !word.length)
        scanner_fail_expecting(scanner, "the type of a pointer, such as 'atomic_int*'");
    else if (word.length)
        scanner_fail_unknown(scanner, word, "integer type", usual);
    else if (declared.type.bits == 8 || declared.type.bits == 16)
        scanner_fail(scanner, span_trim(span_between(start.start, scanner->at)),
                     "a location has 32 or 64 bits");
    scanner_expect(scanner, "*");
    if (scanner_peek(scanner) == '*')
        scanner_fail(scanner, (struct span){scanner->at, 1},
                     "locations that hold pointers are not supported");
    return declared;
}

static void give_type(struct c_test *c, struct span name, struct location *location,
                      struct declared_type declared)
{
    struct scanner *scanner = &c->frame->scanner;
    uint64_t bit = LOCATION_BIT(location - c->frame->test->locations);
    bool is_wide = c_type_is_wide(declared.type);
    if ((c->used & bit) && location->in_lds != declared.is_local)
        scanner_fail(scanner, name, "'%.*s' is local in one thread and global in another", SPAN_ARGS(name));
    if (((c->used & bit) || location->is_wide) && location->is_wide != is_wide)
        scanner_fail(scanner, name, "'%.*s' has 64 bits in one place and 32 in another", SPAN_ARGS(name));
    c->shared |= c->used & bit;
    c->used |= bit;
    for (unsigned i = 0; i < MAX(location->array_length, 1); i++) {
        location[i].in_lds = declared.is_local;
        location[i].is_wide = is_wide;
        location[i].is_unsigned |= declared.type.is_unsigned;
        frame_fit_number(c->frame, name, (int64_t)location[i].initial, is_wide);
    }
}

static void read_parameter(struct c_test *c, struct c_thread *thread)
{
    struct scanner *scanner = &c->frame->scanner;
    struct litmus_test *test = c->frame->test;
    struct declared_type declared = read_pointer_type(scanner);
    struct span name = scanner_name(scanner, "a location's name");
    if (thread->parameter_count == MAX_PARAMETERS)
        scanner_fail(scanner, name, "a thread may have at most %d parameters", MAX_PARAMETERS);
    struct location *location = scanner->failed ? NULL : frame_location(c->frame, name);
    if (!location)
        return;
    give_type(c, name, location, declared);

    unsigned number = test->thread_count - 1;
    unsigned vgpr = declared.is_local ? emitter_new_vgprs(&thread->emitter, 1) : 0;
    thread->parameters[thread->parameter_count++] =
        (struct parameter){name, declared.type, declared.is_volatile, .vgpr = vgpr};
    char text[32], *end = stpcpy(stpcpy(stpcpy(text, " "), digits_of(number).text), ":");
    if (vgpr)
        stpcpy(stpcpy(end, "v"), digits_of(vgpr).text);
    else
        write_pointer_registers(thread->parameter_count - 1, end);
    g_string_append_c(g_string_append(c->registers, text), '=');
    g_string_append_c(g_string_append(c->registers, location->name), ';');
}

static void add_aliases(struct c_test *c, const struct c_thread *thread, struct litmus_thread *placed)
{
    struct litmus_test *test = c->frame->test;
    for (const struct c_variable *at = thread->variables; at < thread->variables + thread->variable_count;
         at++) {
        if (!at->is_observable || at->length)
            continue;
        struct register_alias alias = {arena_string(&test->arena, at->name.start, at->name.length),
                                       {REG_VGPR + at->vgpr, c_type_registers(at->type)},
                                       at->type.is_unsigned};
        g_array_append_val(placed->aliases, alias);
        g_string_append_printf(c->registers, " alias %s%u:%s=%s;", alias.is_unsigned ? "unsigned " : "",
                               test->thread_count - 1, alias.name,
                               register_name(alias.range.first, alias.range.count).text);
    }
}

static void lower_thread(struct c_test *c, struct litmus_thread *placed)
{
    struct scanner *scanner = &c->frame->scanner;
    struct litmus_test *test = c->frame->test;
    unsigned number = test->thread_count - 1;
    struct c_thread thread = {c->frame, .quoted_to = scanner->at};
    thread.emitter = (struct emitter){scanner, lowering_for(test->target, NULL), c->threads, FIRST_VGPR,
                                      .replacements = c->frame->options->replacements};
    thread.emitter.lowering.spans_cus = !test->cu_mode;
    if (c->for_language)
        thread.emitter.marks = placed->marks = g_array_new(FALSE, FALSE, sizeof(struct source_mark));

    g_string_append(c->registers, "\n ");
    scanner_expect(scanner, "(");
    if (!scanner_accept_word(scanner, "void") && scanner_peek(scanner) != ')')
        do
            read_parameter(c, &thread);
        while (scanner_accept(scanner, ","));
    scanner_expect(scanner, ")");

    if (placed->is_host)
        g_string_append_printf(c->threads, "P%u@host {\n", number);
    else if (c->frame->cluster_labels[placed->workgroup] >= 0)
        g_string_append_printf(c->threads, "P%u@wg %u, cluster %u {\n", number, placed->workgroup,
                               placed->engine);
    else if (placed->is_pinned)
        g_string_append_printf(c->threads, "P%u@wg %u, cu %u {\n", number, placed->workgroup,
                               placed->cu % test->cus_per_workgroup);
    else
        g_string_append_printf(c->threads, "P%u@wg %u {\n", number, placed->workgroup);
    body_compile(&thread);
    g_string_append(c->threads, "}\n\n");
    add_aliases(c, &thread, placed);
    test->replaced |= thread.emitter.replaced;
    for (const struct parameter *at = thread.parameters; at < thread.parameters + thread.parameter_count;
         at++)
        if ((thread.unprotected >> (at - thread.parameters) & 1) ||
            (placed->is_host && c->frame->dialect == DIALECT_OPENCL))
            c->unprotected |= LOCATION_BIT(litmus_location_named(test, at->name));
}

static void write_location(const struct location *location, GString *text)
{
    const char *words[] = {location->in_lds                ? "lds"
                           : location->kind != MEMORY_FINE ? memory_kind_names[location->kind]
                                                           : NULL,
                           location->is_unsigned ? "unsigned" : NULL,
                           location->is_wide        ? "int64_t"
                           : location->array_length ? "int"
                                                    : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (words[i])
            g_string_append(g_string_append_c(text, ' '), words[i]);
    g_string_append_len(g_string_append_c(text, ' '), location->name,
                        (gssize)location_variable(location).length);
    if (location->array_length)
        g_string_append_printf(text, "[%u]={", location->array_length);
    for (unsigned i = 0; i < MAX(location->array_length, 1); i++)
        g_string_append_printf(text, "%s%" PRId64,
                               i                        ? ", "
                               : location->array_length ? ""
                                                        : "=",
                               (int64_t)location[i].initial);
    g_string_append(text, location->array_length ? "};" : ";");
}

static void write_head(const struct test_frame *frame, GString *text)
{
    const struct litmus_test *test = frame->test;
    g_string_append_printf(text, "GFX12 %s\n", test->name);
    if (frame->description.length)
        g_string_append_printf(text, "%.*s\n", SPAN_ARGS(frame->description));
    if (test->target != target_default())
        g_string_append_printf(text, "Target=%s\n", test->target->name);
    FOR_EACH_BIT(bit, test->switches)
        g_string_append_printf(text, "Model=%s\n", model_switch_names[bit]);
    g_string_append(text, test->cu_mode ? "Mode=cu\n\n{\n " : "\n{\n ");
    for (const struct location *at = test->locations; at < test->locations + test->location_count; at++)
        if (!at->element)
            write_location(at, text);
}

struct lowered_test lower_c_test(struct test_frame *frame, bool for_language)
{
    g_autoptr(GString) registers = g_string_new(NULL);
    g_autoptr(GString) threads = g_string_sized_new(1024);
    struct c_test c = {frame, for_language, .registers = registers, threads};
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
        g_string_append_c(
            g_string_append_len(text, question.start, for_language ? 0 : (gssize)question.length), '\n');
    }
    for (unsigned i = 0; i < frame->test->location_count; i++)
        if (frame->test->locations[i].element && ((c.shared & c.unprotected) >> (i - 1) & 1)) {
            c.shared |= LOCATION_BIT(i);
            c.unprotected |= LOCATION_BIT(i);
        }
    return (struct lowered_test){text, c.shared & c.unprotected};
}
