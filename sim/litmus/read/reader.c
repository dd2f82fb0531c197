#include "sim/litmus/read/reader.h"

#include "base/input_bytes.h"
#include "isa/parser/parser.h"
#include "isa/text/reader.h"
#include "isa/vgpr_banks.h"
#include "sim/litmus/c/lowering.h"
#include "sim/lower/expand.h"

static struct scanner scanner_over(const char *path, GBytes *text, struct problems *problems)
{
    return (struct scanner){path, text_of(text), text_of(text).start, problems};
}

bool litmus_recognise(GBytes *bytes)
{
    g_autoptr(GBytes) start =
        g_bytes_new_from_bytes(bytes, 0, MIN(g_bytes_get_size(bytes), LITMUS_MAX_FILE_SIZE));
    g_autoptr(GBytes) text = text_decode(start);
    if (!text)
        return false;
    struct problems problems = {0};
    struct scanner scanner = scanner_over("", text, &problems);
    bool has_dialect = frame_read_dialect(&scanner) != DIALECT_NONE;
    problems_clear(&problems);
    /* Assembly may start with "c:" or "c = 1". */
    bool has_space = scanner.at < span_end(scanner.text) && g_ascii_isspace(*scanner.at);
    struct span name = scanner_rest_of_line(&scanner);
    return has_dialect && has_space && name.length && !strchr("=:", *name.start);
}

/* The assembler does not know herd's comments, so they become C's. The test has its own copy of the text. */
static void respell_comment(struct scanner *scanner)
{
    char *start = (char *)scanner->at;
    const char *close = memmem(start + 2, span_end(scanner->text) - start - 2, "*)", 2);
    if (!close) {
        scanner_fail(scanner, (struct span){start, 2}, "this comment has no closing '*)'");
        return;
    }
    start[0] = start[close - start + 1] = '/';
}

/* What lies between a thread's braces. */
static struct span read_block(struct scanner *scanner)
{
    if (scanner_peek(scanner) == '|' || scanner_peek(scanner) == ';')
        scanner_fail(scanner, (struct span){scanner->at, 1},
                     "GFX12 tests have a block for each thread, as in 'P0 { ... }', and no table");
    scanner_expect(scanner, "{");
    const char *start = scanner->at;
    scanner->in_c_code = true;
    for (unsigned depth = 1; !scanner->failed;) {
        char next = scanner_peek(scanner);
        if (!next) {
            scanner_fail(scanner, (struct span){start - 1, 1}, "this '{' has no '}' outside a comment");
        } else if (next == ';' || next == '#') {
            scanner_rest_of_line(scanner);
        } else if (next == '(' &&
                   span_starts_with(span_between(scanner->at, span_end(scanner->text)), "(*")) {
            respell_comment(scanner);
        } else {
            scanner->at++;
            depth += (next == '{') - (next == '}');
            if (depth == 0)
                break;
            scanner->at += strcspn(scanner->at, "{};#(/");
        }
    }
    scanner->in_c_code = false;
    return span_between(start, scanner->failed ? start : scanner->at - 1);
}

/* A label may have the name of a location, and then hides it. */
static bool uses_as_number(struct span block, struct span name)
{
    bool is_named = false;
    for (const char *at = block.start; (at = memmem(at, span_end(block) - at, name.start, name.length));
         at++) {
        if (at[name.length] == ':' && span_trim(span_line_around(block, at)).start == at)
            return false;
        is_named = true;
    }
    return is_named;
}

/* A compiled function can be pasted in whole, and its thread ends where it returns. */
static void end_at_returns(struct program *program)
{
    for (uint32_t i = 0; i < program->statement_count; i++) {
        const struct instruction **instruction = &program->statements[i].instruction;
        if (!instruction_returns(*instruction))
            continue;
        struct parser *parser = parser_new(program);
        *instruction = parser_instruction(parser, span_of("s_endpgm"), &(struct parse_error){0});
        parser_free(parser);
    }
}

static void read_code(struct test_frame *frame, struct litmus_thread *thread, struct span block)
{
    struct litmus_test *test = frame->test;
    struct definition addresses[LITMUS_MAX_LOCATIONS];
    struct assembly assembly = {test->path,   test->text, block,
                                test->target, addresses,  .mnemonics = frame->options->mnemonics};
    for (unsigned i = 0; i < test->location_count; i++) {
        struct span name = location_variable(&test->locations[i]);
        if (!test->locations[i].element && uses_as_number(block, name))
            addresses[assembly.definition_count++] = (struct definition){
                arena_string(&test->arena, name.start, name.length), (int64_t)test->locations[i].address};
    }
    struct program *program = thread->program = assembly_read(&assembly, NULL, frame->scanner.problems);
    struct span brace = {block.start - 1, 1};
    if (!program)
        frame->scanner.failed = true;
    else if (program->target->family != test->target->family)
        scanner_fail(&frame->scanner, brace, "this code is for %s, and the test for %s; see 'Target='",
                     program->target->name, test->target->name);
    else if (program->statement_count > LITMUS_MAX_STATEMENTS)
        scanner_fail(&frame->scanner, brace, "a thread may have at most %d instructions",
                     LITMUS_MAX_STATEMENTS);
    if (frame->scanner.failed)
        return;

    thread->written_count = program->statement_count;
    thread->written =
        arena_copy(&test->arena, program->statements, program->statement_count * sizeof *program->statements);
    for (unsigned i = 0; i < program->functions->len; i++)
        g_array_index(program->functions, struct function, i).descriptor.field[DESCRIPTOR_WGP_MODE] =
            !test->cu_mode;
    program_expand_fences(program);
    program_resolve_banks(program);
    end_at_returns(program);
}

static void read_gfx12_threads(struct test_frame *frame)
{
    for (struct litmus_thread *thread; (thread = frame_read_thread_head(frame));) {
        struct span block = read_block(&frame->scanner);
        if (!frame->scanner.failed)
            read_code(frame, thread, block);
    }
    frame_assign_registers(frame);
    frame_read_question(frame);
}

/* Reads as far as the first thread. The text is terminated, for strcspn. */
static struct test_frame open_frame(const char *path, struct span text, const struct litmus_options *options,
                                    struct problems *problems)
{
    g_autoptr(GBytes) copy = g_bytes_new_take(g_strndup(text.start, text.length), text.length);
    struct test_frame frame = {
        scanner_over(path, copy, problems),
        litmus_test_new(path, copy, options->target ? options->target : target_default()), options};
    frame.dialect = frame_read_dialect(&frame.scanner);
    if (frame.dialect == DIALECT_NONE)
        scanner_fail_expecting(&frame.scanner, "GFX12, C or OPENCL, with which a litmus test starts");
    frame_read_header(&frame);
    frame_read_initial_state(&frame);
    return frame;
}

static struct litmus_test *close_frame(struct test_frame *frame)
{
    g_array_unref(frame->assignments);
    if (frame->scanner.failed)
        g_clear_pointer(&frame->test, litmus_test_free);
    return frame->test;
}

static struct litmus_test *read_c_threads(struct test_frame *frame, bool for_language)
{
    const struct litmus_options *options = frame->options;
    struct problems *problems = frame->scanner.problems;
    struct lowered_test lowered = lower_c_test(frame, for_language);
    g_autoptr(GString) text = lowered.text;
    struct litmus_test *original = close_frame(frame);
    if (!original)
        return NULL;
    g_autofree char *path = g_strconcat(original->path, " (lowered)", NULL);
    struct test_frame inner = open_frame(path, (struct span){text->str, text->len}, options, problems);
    read_gfx12_threads(&inner);
    struct litmus_test *test = close_frame(&inner);
    if (test) {
        test->is_lowered = true;
        test->unprotected = lowered.unprotected;
        test->replaced = original->replaced;
        test->source_path = arena_string(&test->arena, original->path, strlen(original->path));
        test->source_text = g_bytes_ref(original->text);
        for (unsigned t = 0; t < test->thread_count; t++)
            test->threads[t].marks = g_steal_pointer(&original->threads[t].marks);
    }
    if (test && lowered.unprotected && !for_language) {
        struct test_frame again = open_frame(original->path, text_of(original->text), options, problems);
        test->source = read_c_threads(&again, true);
    }
    litmus_test_free(original);
    return test;
}

struct litmus_test *litmus_read(const char *path, GBytes *bytes, const struct litmus_options *options,
                                struct problems *problems)
{
    if (g_bytes_get_size(bytes) > LITMUS_MAX_FILE_SIZE) {
        problems_add(problems, path, "a litmus file may have at most %d MiB", LITMUS_MAX_FILE_SIZE >> 20);
        return NULL;
    }
    g_autoptr(GBytes) text = text_decode(bytes);
    if (!text || text_of(text).length == 0) {
        problems_add(problems, path, text ? "the file is empty" : "this is not a text file");
        return NULL;
    }
    struct test_frame frame = open_frame(path, text_of(text), options, problems);
    if (frame.dialect != DIALECT_GFX12)
        return read_c_threads(&frame, false);
    read_gfx12_threads(&frame);
    return close_frame(&frame);
}
