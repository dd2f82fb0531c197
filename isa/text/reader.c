/* Takes a file apart into labels, directives, instructions and comments. */
#include "isa/text/reader.h"

#include "base/bytes.h"
#include "base/sorted.h"
#include "isa/parser/shapes.h"
#include "isa/text/comments.h"
#include "isa/text/named_target.h"
#include "isa/text/reader_state.h"

/* In bytes. The processor's own prefetching stops at the end of each page. */
enum { READ_AHEAD = 3 << 10 };

void reader_report(struct text_reader *reader, uint32_t line, struct parse_error *error)
{
    problems_add_at(reader->problems, reader->program->path, line,
                    program_source_line(reader->program, line).text, error->culprit, "%s", error->message);
    g_clear_pointer(&error->message, g_free);
}

void reader_needs_assembler(struct text_reader *reader, uint32_t line, const char *what)
{
    if (!reader->needs.what)
        reader->needs = (struct needs_assembler){line, what};
}

static void add_code_label(struct text_reader *reader, struct symbol *symbol)
{
    symbol->kind = SYMBOL_CODE;
    symbol->is_local = span_starts_with(symbol->name, ".L") || g_ascii_isdigit(*symbol->name.start);
    symbol->value = reader->program->statement_count;
    g_ptr_array_add(reader->code_labels, symbol);
}

static bool define_label(struct text_reader *reader, struct span name, struct cursor *cursor)
{
    /* Every finding repeats its kernel's name. */
    if (name.length > UINT16_MAX)
        return cursor_fail(cursor, name, "a label may have at most %d characters", UINT16_MAX);
    struct symbols *symbols = reader_symbols(reader);
    struct symbol *symbol =
        g_ascii_isdigit(*name.start) ? symbols_pass_numbered(symbols, name) : symbols_get(symbols, name);
    if (symbol->kind != SYMBOL_UNDEFINED)
        return cursor_fail(cursor, name, "'%.*s' is already defined", SPAN_ARGS(name));
    if (reader->section.kind == SECTION_CODE) {
        add_code_label(reader, symbol);
        if (symbol->is_function)
            reader->origin = 0;
    } else {
        symbol->kind = SYMBOL_DATA;
        symbol->value = reader->data.size;
        reader->last_data_label = symbol;
        if (reader->section.kind == SECTION_DATA)
            g_ptr_array_add(reader->data_labels, symbol);
    }
    return true;
}

static inline void add_sized_statement(struct text_reader *reader, const struct instruction *instruction,
                                       unsigned size)
{
    /* The assembler takes instructions in any section, so a forgotten .text does no harm. */
    if (reader->section.kind != SECTION_CODE) {
        reader->section.kind = SECTION_CODE;
        if (reader->last_data_label)
            add_code_label(reader, g_steal_pointer(&reader->last_data_label));
    }
    struct program *program = reader->program;
    *(program->statement_count < program->statement_capacity
          ? &program->statements[program->statement_count++]
          : program_add_statements(program, 1)) =
        (struct statement){instruction, reader->address, NO_STATEMENT, reader->line, reader->origin};
    reader->address += size;
    if (program->allowances->len)
        allowances_bind(program, reader->line);
}

static inline void add_statement(struct text_reader *reader, const struct instruction *instruction)
{
    if (instruction_reads_pc(instruction))
        g_array_append_val(reader->pc_uses, reader->program->statement_count);
    add_sized_statement(reader, instruction, instruction->size);
}

static bool read_instruction(struct text_reader *reader, struct span text, struct parse_error *error)
{
    GArray *unresolved = reader->parser->unresolved;
    unsigned unresolved_before = unresolved->len;
    const struct instruction *instruction = parser_parse(reader->parser, text, error);
    if (!instruction) {
        g_array_set_size(unresolved, unresolved_before);
        return false;
    }
    if (action_has_target(instruction->opcode->action) && unresolved->len == unresolved_before)
        reader_needs_assembler(reader, reader->line, "a numeric branch offset");
    add_statement(reader, instruction);
    return true;
}

static bool read_code(struct text_reader *reader, struct cursor *cursor)
{
    while (cursor_peek(cursor)) {
        const char *start = cursor->at;
        struct span rest = span_between(start, cursor->end);
        struct span name = cursor_name(cursor);
        char next = name.length ? cursor_peek(cursor) : '\0';
        if (next == ':') {
            cursor->at++;
            if (!define_label(reader, name, cursor))
                return false;
        } else if (next == '=') {
            cursor->at++;
            return assignment_read(reader, name, cursor);
        } else if (*start == '.') {
            return directive_read(reader, name, cursor);
        } else {
            return read_instruction(reader, span_trim(rest), cursor->error);
        }
    }
    return true;
}

static void skip_block_line(struct text_reader *reader, struct span line)
{
    if (!span_starts_with(span_trim(line), reader->block_end))
        return;
    struct program *program = reader->program;
    if (g_str_equal(reader->block_end, ".end_amdgpu_metadata"))
        program->metadata = span_between(span_end(program_source_line(program, reader->block_line).text),
                                         program_source_line(program, reader->line).text.start);
    reader->block_end = NULL;
}

static void read_new_line(struct text_reader *reader, struct span line)
{
    struct split_line split = line_split(line, &reader->in_comment);
    if (reader->in_comment && split.comment.length)
        reader->block_line = reader->line;
    struct parse_error error;
    struct cursor code = cursor_over(split.code, &error), comment = cursor_over(split.comment, &error);
    const struct instruction *fence = NULL;
    if (!read_code(reader, &code) ||
        (split.comment.length && reader->section.kind != SECTION_DWARF &&
         !remark_read(reader->parser, &comment, line_if_it_has_code(reader->program, reader->line), &fence)))
        reader_report(reader, reader->line, &error);
    else if (fence)
        add_statement(reader, fence);
}

/* Whether a block comment may open on the line. Stars are looked for a stretch at a time, and not by lines.
 */
static inline bool has_star(struct text_reader *reader, struct span line)
{
    if (reader->next_star < line.start || (reader->next_star < span_end(line) && *reader->next_star != '*')) {
        size_t length = MIN(line.length + READ_AHEAD, (size_t)(reader->end - line.start));
        const char *star = memchr(line.start, '*', length);
        reader->next_star = star ? star : line.start + length;
    }
    return reader->next_star < span_end(line);
}

static inline bool is_plain_comment(struct span line)
{
    if (line.length <= 2 || *line.start != ';')
        return false;
    char first = line.start[line.start[1] == ' ' ? 2 : 1];
    return first > '/' ? first != ';' && (first | ' ') != REMARK_PREFIX[0] : first == '%';
}

static inline bool is_debugging_data(struct span line)
{
    return has_magic(line, ".byte\t") || has_magic(line, ".uleb128 ") || has_magic(line, ".long\t") ||
           has_magic(line, ".short\t") || has_magic(line, ".quad\t") || has_magic(line, ".ascii\t");
}

/* A ".loc" whose comment, if it has one, is the compiler's "; k.cl:1:2". */
static inline bool is_plain_location(struct span line)
{
    if (!has_magic(line, ".loc\t") || line.length == strlen(".loc\t") ||
        !g_ascii_isdigit(line.start[strlen(".loc\t")]))
        return false;
    const char *semicolon = memchr(line.start, ';', line.length),
               *end = semicolon ? semicolon : span_end(line);
    struct span comment = span_between(end, span_end(line));
    return !memchr(line.start, '/', end - line.start) &&
           (!semicolon || is_plain_comment(comment) || has_magic(comment, "; /") ||
            has_magic(comment, "; ."));
}

/* A compiler's ".Ltmp1:", alone on its line. */
static inline bool read_local_label(struct text_reader *reader, struct span line)
{
    struct parse_error error;
    struct cursor cursor = cursor_over(line, &error);
    struct span name = cursor_word(&cursor);
    if (name.length + 1 != line.length || *cursor.at != ':')
        return false;
    if (!define_label(reader, name, &cursor))
        reader_report(reader, reader->line, &error);
    return true;
}

/* A short cut for what -g adds, which is several lines for each instruction. False if the line is something
 * else. */
static inline bool read_debugging_line(struct text_reader *reader, struct span line)
{
    if (reader->section.kind == SECTION_DWARF && is_debugging_data(line)) {
        reader->last_data_label = NULL;
        return !has_star(reader, line);
    }
    if (is_plain_location(line) && !has_star(reader, line))
        return directive_read_location(reader,
                                       &(struct cursor){line.start + strlen(".loc\t"), span_end(line)}, 0);
    return has_magic(line, ".L") ? read_local_label(reader, line) : is_plain_comment(line);
}

/* Grows whenever a line does more than add its instruction, or might mean something else another time. */
static unsigned side_effects(struct text_reader *reader)
{
    return reader_symbols(reader)->uses + reader->code_labels->len + reader->program->allowances->len +
           reader->pc_uses->len + reader->in_comment;
}

__attribute__((noinline)) static void read_unseen_line(struct text_reader *reader,
                                                       const struct located_line *line)
{
    const struct program *program = reader->program;
    uint32_t statement = program->statement_count;
    unsigned before = side_effects(reader);
    const struct instruction *instruction = shapes_parse(reader->parser, line->text);
    if (instruction)
        add_statement(reader, instruction);
    else
        read_new_line(reader, line->text);
    if (program->statement_count == statement + 1 && side_effects(reader) == before &&
        program->statements[statement].instruction->text == line->text.start)
        recent_lines_put(&reader->parser->recent, line, program->statements[statement].instruction);
}

__attribute__((noinline)) static void read_other_line(struct text_reader *reader, struct span line)
{
    if (reader->block_end)
        skip_block_line(reader, line);
    else if (line.length &&
             (reader->in_comment || reader->parser->takes_long_way || !read_debugging_line(reader, line)))
        read_new_line(reader, line);
}

static inline struct span without_indent_and_ending(const char *start, const char *end)
{
    static const char spaces[] = "        ";
    if (end - start > 2 && start[0] == '\t' && start[1] > ' ' && end[-1] == '\n' && end[-2] != '\r')
        return span_between(start + 1, end - 1);
    while (end > start && (end[-1] == '\n' || end[-1] == '\r'))
        end--;
    while (start < end && (*start == ' ' || *start == '\t'))
        start += has_magic(span_between(start, end), spaces) ? strlen(spaces) : 1;
    return span_between(start, end);
}

enum { BATCH_SIZE = 32 };

/* Lines that start with a letter have a slot, and most have been seen before. Finding that out takes two
 * reads from anywhere in memory, so those are started for a batch of lines at once. */
__attribute__((noinline)) static void locate_lines(struct recent_lines recent, const uint32_t *starts,
                                                   unsigned count, struct located_line *lines)
{
    for (unsigned i = 0; i < count; i++) {
        __builtin_prefetch(recent.text.start + MIN(starts[i] + READ_AHEAD, recent.text.length));
        struct span line =
            without_indent_and_ending(recent.text.start + starts[i], recent.text.start + starts[i + 1]);
        if (line.length && (unsigned char)((*line.start | ' ') - 'a') < 26) {
            lines[i] = recent_lines_locate(&recent, line);
            __builtin_prefetch(lines[i].slot);
        } else {
            lines[i].text = line;
            lines[i].slot = NULL;
        }
    }
    for (unsigned i = 0; i < count; i++) {
        const struct recent_line *slot = lines[i].slot;
        if (!slot)
            continue;
        const char *earlier = recent.text.start + (slot->offset & -(uint32_t)(slot->tag == lines[i].tag));
        __builtin_prefetch(earlier);
        __builtin_prefetch(earlier + slot->length);
    }
}

/* Returns false if the reading cannot go on. */
static bool read_batch(struct text_reader *reader, const uint32_t *starts, unsigned count)
{
    const struct recent_lines recent = *parser_recent_lines(reader->parser);
    struct located_line lines[BATCH_SIZE];
    locate_lines(recent, starts, count, lines);
    for (const struct located_line *line = lines; line < lines + count; line++) {
        reader->line++;
        bool is_code = line->slot && !reader->block_end && !reader->in_comment;
        if (is_code && recent_lines_have(&recent, line)) {
            add_sized_statement(reader, line->slot->instruction, line->slot->size);
            continue;
        }
        reader->line_end = span_end(line->text);
        if (is_code)
            read_unseen_line(reader, line);
        else
            read_other_line(reader, line->text);
        if (reader->needs.what || reader->has_given_up || problems_full(reader->problems))
            return false;
    }
    return true;
}

/* The part may start and end within a line. */
static void read_lines(struct text_reader *reader, struct span part)
{
    const struct source *source = &g_array_index(reader->program->sources, struct source, 0);
    const uint32_t *starts = (const uint32_t *)source->line_starts->data;
    uint32_t start = part.start - text_of(source->text).start, end = start + part.length;
    uint32_t first = count_up_to(starts, source->line_starts->len, sizeof *starts, 0, start),
             last = count_up_to(starts, source->line_starts->len, sizeof *starts, 0, end);
    program_expect_statements(reader->program, MIN(last - first + 1, part.length / strlen("v_nop")));
    reader->line = first - (first > 0);
    bool goes_on =
        first > 0 && read_batch(reader, (uint32_t[]){start, first < last ? starts[first] : end}, 1);
    while (goes_on && reader->line + 1 < last)
        goes_on = read_batch(reader, starts + reader->line, MIN(last - 1 - reader->line, BATCH_SIZE));
    if (goes_on && first < last)
        read_batch(reader, (uint32_t[]){starts[last - 1], end}, 1);
}

/* The function that the text breaks off in, or NULL. A snippet may simply stop, but declares no function.
 * A compiled function that never returns may do so too, but is followed by its size. */
static const struct symbol *unfinished_function(const struct text_reader *reader)
{
    const struct program *program = reader->program;
    if (program->statement_count == 0 || reader->section.kind != SECTION_CODE)
        return NULL;
    const struct statement *last = &program->statements[program->statement_count - 1];
    while (last > program->statements &&
           (last->instruction->opcode->stem == STEM_CODE_END || opcode_is_s_nop(last->instruction->opcode)))
        last--;
    enum action action = last->instruction->opcode->action;
    const char *rest = program_source_line(program, last->line).text.start;
    if ((action_transfers_control(action) && action != ACTION_BRANCH) ||
        span_find(span_between(rest, reader->end), ".size"))
        return NULL;
    for (unsigned i = reader->code_labels->len; i-- > 0;) {
        const struct symbol *label = reader->code_labels->pdata[i];
        if (label->is_function)
            return label;
    }
    return NULL;
}

static void check_ending(struct text_reader *reader)
{
    const char *closing = reader->in_comment ? "*/" : reader->block_end;
    uint32_t line = closing ? reader->block_line : reader->line;
    if (!closing && reader->descriptor)
        closing = ".end_amdhsa_kernel";
    const struct symbol *function = unfinished_function(reader);
    struct parse_error error = {0};
    if (closing)
        error.message = g_strdup_printf("the file ends before the closing %s", closing);
    else if (function)
        error.message = g_strdup_printf("the file ends in the middle of %.*s: it is cut short, or lacks an "
                                        "s_endpgm or a return",
                                        SPAN_ARGS(function->name));
    if (error.message)
        reader_report(reader, line, &error);
}

static void data_run_clear(void *run)
{
    g_clear_pointer(&((struct data_run *)run)->bytes, g_byte_array_unref);
}

static struct text_reader reader_new(struct program *program, const struct assembly *assembly,
                                     struct problems *problems)
{
    struct text_reader reader = {
        .program = program,
        .parser = parser_new(program),
        .problems = problems,
        .address = CODE_ADDRESS,
        .section.name = span_of(".text"),
        .code_section.name = span_of(".text"),
        .pc_uses = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
        .code_labels = g_ptr_array_new(),
        .data_labels = g_ptr_array_new(),
        .data.runs = g_array_new(FALSE, FALSE, sizeof(struct data_run)),
        .data.fixups = g_array_new(FALSE, FALSE, sizeof(struct data_fixup)),
        .locations.files = g_hash_table_new(NULL, NULL),
    };
    reader.parser->cache = assembly->mnemonics;
    g_array_set_clear_func(reader.data.runs, data_run_clear);
    reader.parser->links_later = true;
    parser_set_long_way(reader.parser, assembly->takes_long_way);
    for (unsigned i = 0; i < assembly->definition_count; i++) {
        struct symbol *symbol = symbols_get(reader_symbols(&reader), span_of(assembly->definitions[i].name));
        symbol->kind = SYMBOL_CONSTANT;
        symbol->value = assembly->definitions[i].value;
    }
    return reader;
}

static void reader_clear(struct text_reader *reader)
{
    parser_free(reader->parser);
    g_array_unref(reader->pc_uses);
    g_ptr_array_unref(reader->code_labels);
    g_ptr_array_unref(reader->data_labels);
    g_array_unref(reader->data.runs);
    g_array_unref(reader->data.fixups);
    g_hash_table_unref(reader->locations.files);
    span_map_clear(&reader->locations.paths);
    span_map_clear(&reader->locations.chains);
}

struct program *assembly_read(const struct assembly *assembly, struct needs_assembler *needs,
                              struct problems *problems)
{
    struct span part = assembly->part.start ? assembly->part : text_of(assembly->text);
    if (needs)
        *needs = (struct needs_assembler){0};
    const struct target *named = assembly_named_target(part), *target = named ? named : assembly->target;
    struct program *program = program_new(assembly->path, target ? target : target_default());
    program->target_assumed = !target;
    program->is_editable = true;
    program_add_source(program, assembly->path, assembly->text);

    unsigned problems_before = problems->count;
    struct text_reader reader = reader_new(program, assembly, problems);
    reader.end = span_end(part);
    read_lines(&reader, part);
    sections_check(&reader);
    if (!reader.needs.what && !reader.has_given_up)
        check_ending(&reader);
    if (!reader.needs.what && problems->count == problems_before)
        reader_link(&reader);
    if (reader.needs.what && needs) {
        /* What looked wrong may be right once macros are expanded, and the assembler will say if it is not.
         */
        problems_truncate(problems, problems_before);
        *needs = (struct needs_assembler){reader.needs.line, reader.needs.what, named};
    } else if (reader.needs.what) {
        reader_report(
            &reader, reader.needs.line,
            &(struct parse_error){.message = g_strdup_printf("only plain assembly is taken here, without %s",
                                                             reader.needs.what)});
    }
    bool failed = reader.needs.what || problems->count > problems_before || problems_full(problems);
    reader_clear(&reader);
    if (failed)
        g_clear_pointer(&program, program_free);
    return program;
}
