#include "isa/macros/marked_text.h"

#include "isa/parser/modifier.h"

#define REPEAT_LIMIT 4000000

struct text_marker {
    const struct source_lines *source;
    struct marked_text marked;
};

enum letter_case { AS_WRITTEN, LOWER, UPPER };

static struct span without_half(struct span word)
{
    bool has_half = word.length > 2 && span_end(word)[-2] == '.' && strchr("lhLH", span_end(word)[-1]);
    return (struct span){word.start, word.length - (has_half ? 2 : 0)};
}

static bool is_register(struct span word, char next)
{
    struct span letters = without_half(word);
    while (letters.length && g_ascii_isdigit(span_end(letters)[-1]))
        letters.length--;
    for (const struct register_file *file = register_files; file->name; file++)
        if (span_is(letters, file->name) && (letters.length < word.length || next == '['))
            return true;
    for (const struct register_file *named = named_registers; named->name; named++)
        if (span_is(word, named->name))
            return true;
    return span_is(word, "off") || span_is(word, "null");
}

static bool is_constant(struct span word)
{
    static const char *const prefixes[] = {"scope_",   "th_",       "msg_",        "hw_reg_",
                                           "sq_rsrc_", "valu_dep_", "salu_cycle_", NULL};
    return span_starts_with_any(word, prefixes);
}

/* The assembler would take `V1` for a symbol that some other file defines, and say nothing. */
static enum letter_case case_for(const struct text_marker *writer, struct span word, char previous, char next,
                                 bool is_instruction)
{
    bool has_upper = false;
    for (size_t i = 0; i < word.length; i++)
        has_upper |= g_ascii_isupper(word.start[i]);
    enum letter_case wanted = AS_WRITTEN;
    if (is_instruction && (previous == ':' || previous == '(') && is_constant(word))
        wanted = UPPER;
    else if (has_upper &&
             (is_register(word, next) || (is_instruction && (next == '(' || modifier_named(word) >= 0 ||
                                                             span_starts_with(word, "v_dual_")))))
        wanted = LOWER;
    return wanted != AS_WRITTEN && previous != '\\' && next != '@' &&
                   source_lines_name(writer->source, word) == NAME_UNKNOWN
               ? wanted
               : AS_WRITTEN;
}

static void append_in_case(GString *out, struct span word, enum letter_case letter_case)
{
    size_t start = out->len;
    g_string_append_len(out, word.start, (gssize)word.length);
    for (char *at = out->str + start; letter_case != AS_WRITTEN && at < out->str + out->len; at++)
        *at = letter_case == LOWER ? g_ascii_tolower(*at) : g_ascii_toupper(*at);
}

/* Under .altmacro, LLVM 19 and later replace a macro's parameters even with no backslash, which breaks older
 * macros that name theirs after the counters. Each counter has another name, which differs only in that it
 * clamps a count that is too large. */
static bool needs_other_name(const struct text_marker *writer, const struct macro_line *line,
                             struct span word)
{
    return writer->source->has_altmacro && line->in_macro && span_starts_with(line->text, "s_waitcnt") &&
           word.start[-1] != '\\' && span_end(word) < span_end(line->text) && *span_end(word) == '(' &&
           (span_is(word, "vmcnt") || span_is(word, "lgkmcnt") || span_is(word, "expcnt"));
}

static void write_respelt(struct text_marker *writer, const struct macro_line *line)
{
    GString *out = writer->marked.text;
    struct cursor cursor = {line->text.start, span_end(line->text), NULL};
    struct span name = cursor_word(&cursor);
    bool is_code = line->kind == LINE_CODE;
    bool is_own = source_lines_name(writer->source, name) != NAME_UNKNOWN ||
                  (cursor.at < cursor.end && *cursor.at == '\\');
    append_in_case(out, name, !is_own && !is_code && span_starts_with(name, ".") ? LOWER : AS_WRITTEN);
    while (cursor.at < cursor.end) {
        const char *start = cursor.at;
        if (*start == '"') {
            cursor_name(&cursor);
            append_in_case(out, span_between(start, cursor.at), AS_WRITTEN);
        } else if (is_code && is_name_letter(*start)) {
            struct span word = cursor_word(&cursor);
            char previous = start[-1], next = cursor.at < cursor.end ? *cursor.at : '\0';
            writer->marked.uses_halves |=
                without_half(word).length < word.length || span_is(word, ".l") || span_is(word, ".h");
            append_in_case(out, word, case_for(writer, word, previous, next, !is_own));
            g_string_append(out, needs_other_name(writer, line, word) ? "_sat" : "");
        } else if (span_starts_with(span_between(start, cursor.end), NO_BREAK_SPACE)) {
            g_string_append_c(out, ' ');
            cursor.at += strlen(NO_BREAK_SPACE);
        } else {
            g_string_append_c(out, *cursor.at++);
        }
    }
}

static void end_line(struct text_marker *writer, uint32_t index)
{
    g_string_append_c(writer->marked.text, '\n');
    g_array_append_val(writer->marked.lines, index);
}

/* The assembler would be stopped by its limits in the end, but only after seconds, and with no line to blame.
 */
static void guard_repetition(struct text_marker *writer, const struct macro_line *line, uint32_t index)
{
    struct cursor cursor = {line->text.start, span_end(line->text), NULL};
    struct span name = cursor_word(&cursor);
    if (line->kind != LINE_DIRECTIVE || !(span_is(name, ".rept") || span_is(name, ".rep")))
        return;
    g_autofree char *test =
        g_strdup_printf(".if (%.*s) > %d", SPAN_ARGS(span_between(cursor.at, cursor.end)), REPEAT_LIMIT);
    const char *const guard[] = {
        test, ".error \"a .rept may repeat at most " G_STRINGIFY(REPEAT_LIMIT) " times\"", ".end", ".endif"};
    for (size_t i = 0; i < G_N_ELEMENTS(guard); i++) {
        g_string_append(writer->marked.text, guard[i]);
        end_line(writer, index);
    }
}

/* One that is malformed is left for the assembler to refuse. */
static void recognise_fence(struct macro_line *line, struct parser *parser)
{
    if (line->kind != LINE_CODE || !span_starts_with(line->text, SOFT_FENCE_MNEMONIC))
        return;
    struct parse_error error = {0};
    line->fence = parser_instruction(parser, line->text, &error);
    line->kind = line->fence ? LINE_FENCE : LINE_CODE;
    g_free(error.message);
}

struct marked_text marked_text_write(struct source_lines *source, struct parser *parser)
{
    struct text_marker writer = {source, {g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(uint32_t))}};
    for (uint32_t i = 0; i < source->lines->len; i++) {
        struct macro_line *line = &g_array_index(source->lines, struct macro_line, i);
        recognise_fence(line, parser);
        guard_repetition(&writer, line, i);
        /* A section with no bytes can have no relocations. */
        if (line->kind >= LINE_CODE || (line->kind >= LINE_LABEL && !line->in_bss)) {
            g_string_append_printf(writer.marked.text, ".reloc ., R_AMDGPU_NONE, %" G_GUINT64_FORMAT,
                                   MARKER_BASE + i);
            end_line(&writer, i);
        }
        if (line->kind == LINE_RAW || line->kind == LINE_LABEL)
            append_in_case(writer.marked.text, line->text, AS_WRITTEN);
        else if (line->kind != LINE_FENCE)
            write_respelt(&writer, line);
        end_line(&writer, i);
    }
    return writer.marked;
}

void marked_text_clear(struct marked_text *marked)
{
    g_string_free(marked->text, TRUE);
    g_array_unref(marked->lines);
}
