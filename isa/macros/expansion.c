#include "isa/macros/expansion.h"

#include "isa/binary/code_object.h"
#include "isa/disassembly/decoder.h"
#include "isa/llvm/assembler.h"
#include "isa/macros/attribution.h"
#include "isa/macros/marked_text.h"

struct expansion {
    const struct reading *reading;
    struct program *program;
    struct source_lines source;
    struct marked_text marked;
};

/* A file may name several targets, under conditions. */
static bool choose_target(struct expansion *expansion, const struct target *given)
{
    const GPtrArray *named = expansion->source.targets;
    const struct target *chosen = NULL;
    for (unsigned i = 0; i < named->len; i++) {
        const struct target *target = target_find(span_of(named->pdata[i]));
        if (target && (!chosen || target == given)) {
            chosen = target;
            expansion->program->xnack = target_xnack(span_of(named->pdata[i]));
        }
    }
    if (chosen) {
        expansion->program->target = chosen;
        expansion->program->target_assumed = false;
    } else if (named->len && !strchr(named->pdata[0], '\\')) { /* A macro's argument is left to --target. */
        g_autofree char *complaint = target_complaint(span_of(named->pdata[0]));
        return reading_fail(expansion->reading, "%s", complaint);
    }
    return true;
}

static bool assemble(const struct expansion *expansion, unsigned lanes, struct tool_result *result)
{
    static const char *const wave_features[] = {[LANES_32] = "+wavefrontsize32",
                                                [LANES_64] = "+wavefrontsize64",
                                                [LANES_32 | LANES_64] = "+wavefrontsize32,+wavefrontsize64"};

    const struct target *target = expansion->program->target;
    g_autoptr(GString) features = g_string_new(wave_features[lanes]);
    if (target->family >= FAMILY_GFX11)
        g_string_append(features, expansion->marked.uses_halves ? ",+real-true16" : ",-real-true16");
    const GString *text = expansion->marked.text;
    return assembler_run(expansion->reading, target, features->str, (struct span){text->str, text->len},
                         result);
}

static unsigned count_errors(const struct tool_result *result)
{
    unsigned count = 0;
    for (struct span rest = text_of(result->diagnostics), line; span_next_line(&rest, &line);)
        count += tool_error_in(line) != NULL;
    return count;
}

/* The assembler has to be told the wave size, which the text may compute or not give at all. */
static bool assemble_in_either_size(const struct expansion *expansion, enum lanes *lanes,
                                    struct tool_result *result)
{
    const struct target *target = expansion->program->target;
    bool has_choice = target->family != FAMILY_GFX9 && target->family != FAMILY_GFX125X;
    unsigned asked = !has_choice ? 0
                                 : (expansion->source.asks_wave32 ? LANES_32 : 0) |
                                       (expansion->source.asks_wave64 ? LANES_64 : 0);
    unsigned first = asked ? asked : reading_assumes_wave64(expansion->reading, target) ? LANES_64 : LANES_32;
    *lanes = first == LANES_64 ? LANES_64 : LANES_UNKNOWN;
    if (!assemble(expansion, first, result))
        return false;
    if (result->output || !has_choice || asked || first == LANES_64)
        return true;
    struct tool_result second;
    bool finished = assemble(expansion, LANES_64, &second);
    if (finished && count_errors(&second) < count_errors(result)) {
        tool_result_clear(result);
        *result = second;
        *lanes = LANES_64;
    } else {
        tool_result_clear(&second);
    }
    return finished;
}

/* The user's line that a diagnostic such as "<stdin>:12:3: error: ..." is about, or NULL. */
static const struct macro_line *line_blamed(const struct expansion *expansion, struct span diagnostic,
                                            size_t *column)
{
    if (span_starts_with(diagnostic, "Included from "))
        diagnostic = span_between(diagnostic.start + strlen("Included from "), span_end(diagnostic));
    if (!span_starts_with(diagnostic, ASSEMBLER_INPUT_NAME ":"))
        return NULL;
    g_autofree char *place = g_strndup(diagnostic.start, diagnostic.length);
    char *end;
    uint64_t number = g_ascii_strtoull(place + strlen(ASSEMBLER_INPUT_NAME ":"), &end, 10);
    *column = *end ? g_ascii_strtoull(end + 1, NULL, 10) : 0;
    const GArray *lines = expansion->marked.lines;
    if (number == 0 || lines->len == 0)
        return NULL;
    return &g_array_index(expansion->source.lines, struct macro_line,
                          g_array_index(lines, uint32_t, MIN(number, lines->len) - 1));
}

static void report_at(const struct expansion *expansion, uint32_t number, struct span culprit,
                      const char *message)
{
    struct source_line line = program_source_line(expansion->program, number);
    const struct problems *problems = expansion->reading->problems;
    const struct problem *last = problems->count ? &problems->kept[problems->count - 1] : NULL;
    if (last && last->line == line.number && g_str_equal(last->file, line.source->path))
        return; /* One line may be assembled many times over. */
    problems_add_at(expansion->reading->problems, line.source->path, line.number, line.text, culprit, "%s",
                    message);
}

static const char *hint_for(const struct expansion *expansion, const char *message)
{
    if (strstr(message, "include file"))
        return "; name its folder with -I";
    if (strstr(message, "absolute expression"))
        return "; a symbol can be defined with --defsym";
    return expansion->program->target_assumed && strstr(message, "this GPU") ? "; name the GPU with --target"
                                                                             : "";
}

/* An error inside a macro is followed by a note for each call that led there, the outermost last. */
static void report_errors(const struct expansion *expansion, GBytes *diagnostics)
{
    struct problems *problems = expansion->reading->problems;
    unsigned problems_before = problems->count;
    struct span rest = text_of(diagnostics), line, excerpt;
    for (size_t column = 0; !problems_full(problems) && span_next_line(&rest, &line);) {
        const char *start = tool_error_in(line);
        if (!start)
            continue;
        g_autofree char *said = g_strndup(start, span_end(line) - start);
        if (problems->count > problems_before && g_str_has_prefix(said, "unmatched .ifs"))
            continue; /* What is left when an error ends the assembly. */
        const struct macro_line *blamed = line_blamed(expansion, line, &column);
        bool is_expanded = !blamed && !span_starts_with(line, "<unknown>") && span_next_line(&rest, &excerpt);
        for (struct span ahead = rest, note;
             !blamed && span_next_line(&ahead, &note) && !tool_error_in(note);)
            blamed = line_blamed(expansion, note, &column);
        g_autofree char *message =
            is_expanded && !span_starts_with(span_trim(excerpt), ".err")
                ? g_strdup_printf("%s, in `%.*s`%s", said, SPAN_ARGS(span_trim(excerpt)),
                                  hint_for(expansion, said))
                : g_strconcat(said, hint_for(expansion, said), NULL);
        if (blamed)
            report_at(expansion, blamed->number,
                      (struct span){blamed->text.start + MIN(column - (column > 0), blamed->text.length), 1},
                      message);
        else
            reading_fail(expansion->reading, "%s", message);
    }
    if (problems->count == problems_before)
        reading_fail(expansion->reading, "LLVM's assembler failed: %.*s",
                     SPAN_ARGS(span_trim(text_of(diagnostics))));
}

/* To the assembler, a mistyped register is a symbol of some other file. */
static bool check_undefined(const struct expansion *expansion, const struct image *image)
{
    const struct program *program = expansion->program;
    bool is_sound = true;
    for (unsigned i = 0; i < image->undefined->len && !problems_full(expansion->reading->problems); i++) {
        const struct undefined_operand *operand =
            &g_array_index(image->undefined, struct undefined_operand, i);
        if (source_lines_name(&expansion->source, span_of(operand->name)) == NAME_DECLARED)
            continue;
        g_autofree char *message =
            g_strdup_printf("'%s' is not a register, and no label or symbol has that name; "
                            "a symbol can be defined with --defsym",
                            operand->name);
        uint32_t statement = NO_STATEMENT;
        for (uint32_t back = WORD_SIZE; statement == NO_STATEMENT && back < LONGEST_ENCODING;
             back += WORD_SIZE)
            statement = program_statement_at(program, operand->address - back);
        if (statement != NO_STATEMENT && program->statements[statement].line)
            report_at(expansion, program->statements[statement].line, (struct span){0}, message);
        else
            reading_fail(expansion->reading, "%s", message);
        is_sound = false;
    }
    return is_sound;
}

static bool read_object(const struct expansion *expansion, GBytes *object, enum lanes lanes)
{
    struct image image;
    bool is_read = image_load(&image, expansion->reading, text_of(object), IMAGE_LOADED_SECTIONS) &&
                   code_object_decode(expansion->reading, &image, lanes, expansion->program);
    if (is_read)
        attribute_statements(expansion->program, &image, &expansion->source);
    is_read = is_read && check_undefined(expansion, &image);
    image_clear(&image);
    return is_read;
}

static bool expand(struct expansion *expansion, struct parser *parser)
{
    expansion->marked = marked_text_write(&expansion->source, parser);
    enum lanes lanes;
    struct tool_result result;
    bool finished = assemble_in_either_size(expansion, &lanes, &result);
    if (finished && !result.output)
        report_errors(expansion, result.diagnostics);
    marked_text_clear(&expansion->marked);
    bool is_read = finished && result.output && read_object(expansion, result.output, lanes);
    tool_result_clear(&result);
    return is_read;
}

struct program *expansion_read(const struct reading *reading, const struct assembly *assembly)
{
    struct program *program = reading_new_program(reading, assembly->target);
    program->expanded = program->is_editable = true;
    struct parser *parser = parser_new(program);
    struct expansion expansion = {reading, program};
    bool is_read = source_lines_read(&expansion.source, reading, assembly, program, parser) &&
                   choose_target(&expansion, assembly->target) && expand(&expansion, parser);
    source_lines_clear(&expansion.source);
    parser_free(parser);
    if (!is_read)
        g_clear_pointer(&program, program_free);
    return program;
}
