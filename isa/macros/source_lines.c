#include "isa/macros/source_lines.h"

#include "base/input_bytes.h"
#include "base/sorted.h"
#include "isa/text/comments.h"

/* Files that include each other twice double in size at each step. */
enum { INCLUDE_DEPTH_LIMIT = 64, LINE_LIMIT = 16 * 1000 * 1000 };

struct included_file {
    GBytes *text; /* The program's. */
    uint32_t lines_before;
    bool is_open;
};

struct gatherer {
    struct source_lines *source;
    const struct reading *reading;
    struct program *program;
    struct parser *parser;
    GHashTable *files; /* struct included_file, by absolute path. */
    unsigned include_depth, macro_depth;
    size_t lines_seen;
    bool in_bss;
    char *block_end; /* The directive that ends the block in hand, or NULL. */
    bool keeps_block;

    const char *path;
    uint32_t number;
};

static void gather_text(struct gatherer *gatherer, const char *path, struct span text, uint32_t lines_before);

static void add_line(struct gatherer *gatherer, enum line_kind kind, struct span text,
                     const struct instruction *fence)
{
    struct macro_line line = {kind, gatherer->macro_depth > 0, gatherer->in_bss, gatherer->number, text,
                              fence};
    g_array_append_val(gatherer->source->lines, line);
    if (kind == LINE_CODE || kind == LINE_FENCE || kind == LINE_DIRECTIVE)
        allowances_bind(gatherer->program, gatherer->number);
}

static void define(struct gatherer *gatherer, struct span name, enum name_kind kind)
{
    g_hash_table_insert(gatherer->source->names, g_strndup(name.start, name.length), GINT_TO_POINTER(kind));
}

/* In the assembler's order, but with the folder of the including file after those that the user gives. */
static char *find_included(const struct gatherer *gatherer, const char *name)
{
    if (g_file_test(name, G_FILE_TEST_IS_REGULAR))
        return g_strdup(name);
    g_autofree char *beside = g_path_get_dirname(gatherer->path),
                    *top = g_path_get_dirname(gatherer->reading->path);
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    for (const char *const *folder = gatherer->reading->options->include_folders; folder && *folder; folder++)
        g_ptr_array_add(folders, (char *)*folder);
    g_ptr_array_add(folders, beside);
    g_ptr_array_add(folders, top);
    for (unsigned i = 0; i < folders->len; i++) {
        g_autofree char *path = g_build_filename(folders->pdata[i], name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static struct included_file *add_file(struct gatherer *gatherer, const char *path, GBytes *text)
{
    struct included_file file = {text, program_add_source(gatherer->program, path, text)};
    struct included_file *kept = g_memdup2(&file, sizeof file);
    g_hash_table_insert(gatherer->files, g_canonicalize_filename(path, NULL), kept);
    return kept;
}

static struct included_file *load_file(struct gatherer *gatherer, const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    struct included_file *file = g_hash_table_lookup(gatherer->files, absolute);
    if (file)
        return file;
    g_autoptr(GBytes) bytes = file_read(absolute, NULL);
    g_autoptr(GBytes) text =
        bytes && g_bytes_get_size(bytes) <= SOURCE_SIZE_LIMIT ? text_decode(bytes) : NULL;
    return text ? add_file(gatherer, path, text) : NULL;
}

/* What cannot be put in place is left to the assembler, which knows whether the line is skipped. So is what a
 * macro includes, whose text the macro's arguments must not reach. */
static bool include_in_place(struct gatherer *gatherer, struct cursor *cursor)
{
    struct span quoted = cursor_name(cursor);
    g_autofree char *name = g_strndup(quoted.start, quoted.length);
    g_autofree char *path = gatherer->macro_depth ? NULL : find_included(gatherer, name);
    struct included_file *file = path ? load_file(gatherer, path) : NULL;
    if (!file || file->is_open || gatherer->include_depth == INCLUDE_DEPTH_LIMIT)
        return false;
    const char *outer_path = gatherer->path;
    uint32_t outer_number = gatherer->number;
    file->is_open = true;
    gatherer->include_depth++;
    gather_text(gatherer, path, text_of(file->text), file->lines_before);
    gatherer->include_depth--;
    file->is_open = false;
    gatherer->path = outer_path;
    gatherer->number = outer_number;
    return true;
}

static bool changes_section(struct span name)
{
    return IS_ONE_OF(name, ".section", ".pushsection", ".popsection", ".previous", ".text", ".data",
                     ".rodata", ".bss");
}

/* Follows what a directive tells us. False if the assembler is not to see it. */
static bool note_directive(struct gatherer *gatherer, struct span name, struct cursor *cursor)
{
    struct span rest = span_between(cursor->at, cursor->end);
    if (IS_ONE_OF(name, ".set", ".equ", ".equiv")) {
        define(gatherer, cursor_name(cursor), NAME_DEFINED);
    } else if (IS_ONE_OF(name, ".globl", ".global", ".extern", ".weak")) {
        do
            define(gatherer, cursor_name(cursor), NAME_DECLARED);
        while (cursor_accept(cursor, ','));
    } else if (span_is(name, ".macro")) {
        define(gatherer, cursor_name(cursor), NAME_MACRO);
        gatherer->macro_depth++;
    } else if (IS_ONE_OF(name, ".endm", ".endmacro")) {
        gatherer->macro_depth -= gatherer->macro_depth > 0;
    } else if (changes_section(name)) {
        gatherer->in_bss = span_is(name, ".bss") || span_starts_with(cursor_name(cursor), ".bss") ||
                           span_find(rest, "nobits");
    } else if (span_is(name, ".amdhsa_wavefront_size32")) {
        gatherer->source->asks_wave64 |= span_is(span_trim(rest), "0");
        gatherer->source->asks_wave32 |= span_is(span_trim(rest), "1");
    } else if (span_is(name, ".altmacro")) {
        gatherer->source->has_altmacro = true;
    } else if (span_is(name, ".include")) {
        return !include_in_place(gatherer, cursor);
    } else if (IS_ONE_OF(name, ".amdgcn_target", ".amd_amdgpu_isa")) {
        /* The assembler would insist on its own spelling of the triple. */
        struct span target = cursor_name(cursor);
        g_ptr_array_add(gatherer->source->targets, g_strndup(target.start, target.length));
        return false;
    } else if (IS_ONE_OF(name, ".amdgpu_metadata", ".amdgpu_pal_metadata", ".amd_kernel_code_t",
                         ".amd_amdgpu_hsa_metadata")) {
        gatherer->block_end = g_strdup_printf(".end_%.*s", (int)name.length - 1, name.start + 1);
        return gatherer->keeps_block = span_is(name, ".amdgpu_metadata");
    }
    /* These say nothing that matters here. LLVM has dropped those of code object version 2, and takes the
     * last only if the target has the features to match. */
    return !span_starts_with(name, ".hsa_code_object_") &&
           !IS_ONE_OF(name, ".amdgpu_hsa_kernel", ".amdhsa_reserve_xnack_mask");
}

static bool is_silent_directive(struct span name)
{
    static const char *const prefixes[] = {".if", ".else", ".end", ".amdhsa_", ".cfi_", NULL};
    return span_starts_with_any(name, prefixes) || changes_section(name) ||
           IS_ONE_OF(name, ".set", ".equ", ".loc", ".macro", ".size", ".type", ".globl", ".amdgpu_metadata");
}

/* Returns whether the line may lay down code. */
static bool gather_code(struct gatherer *gatherer, struct span code)
{
    for (struct cursor cursor = {code.start, span_end(code), NULL}; cursor_peek(&cursor);) {
        struct span rest = span_between(cursor.at, cursor.end), name = cursor_name(&cursor);
        if (name.length && cursor_accept(&cursor, ':')) {
            define(gatherer, name, NAME_DEFINED);
            add_line(gatherer, LINE_LABEL, span_between(rest.start, cursor.at), NULL);
        } else if (name.length && cursor_peek(&cursor) == '=') {
            define(gatherer, name, NAME_DEFINED);
            add_line(gatherer, LINE_SILENT, rest, NULL);
            return false;
        } else if (*rest.start != '.' || source_lines_name(gatherer->source, name) == NAME_MACRO) {
            add_line(gatherer, LINE_CODE, rest, NULL);
            return true;
        } else {
            bool is_silent = is_silent_directive(name);
            if (note_directive(gatherer, name, &cursor))
                add_line(gatherer, is_silent ? LINE_SILENT : LINE_DIRECTIVE, rest, NULL);
            return !is_silent;
        }
    }
    return false;
}

static void gather_line(struct gatherer *gatherer, struct span line, bool *in_comment)
{
    if (gatherer->block_end) {
        if (gatherer->keeps_block)
            add_line(gatherer, LINE_RAW, line, NULL);
        if (span_starts_with(span_trim(line), gatherer->block_end))
            g_clear_pointer(&gatherer->block_end, g_free);
        return;
    }
    struct split_line split = line_split(line, in_comment);
    bool has_code = gather_code(gatherer, split.code);
    struct parse_error error;
    struct cursor comment = cursor_over(split.comment, &error);
    const struct instruction *fence;
    if (!remark_read(gatherer->parser, &comment, has_code ? gatherer->number : 0, &fence)) {
        problems_add_at(gatherer->reading->problems, gatherer->path,
                        program_source_line(gatherer->program, gatherer->number).number, line, error.culprit,
                        "%s", error.message);
        g_free(error.message);
    } else if (fence) {
        add_line(gatherer, LINE_FENCE, span_of(""), fence);
    }
}

static void gather_text(struct gatherer *gatherer, const char *path, struct span text, uint32_t lines_before)
{
    bool in_comment = false;
    gatherer->path = path;
    gatherer->number = lines_before;
    for (struct span line; gatherer->lines_seen++ < LINE_LIMIT && span_next_line(&text, &line);) {
        gatherer->number++;
        gather_line(gatherer, line, &in_comment);
    }
    if (in_comment)
        problems_add(gatherer->reading->problems, path, "the file ends before the closing */");
}

static int compare_allowances(const void *a, const void *b)
{
    const struct allowance *first = a, *second = b;
    return COMPARE(first->line, second->line);
}

bool source_lines_read(struct source_lines *source, const struct reading *reading,
                       const struct assembly *assembly, struct program *program, struct parser *parser)
{
    *source = (struct source_lines){g_array_new(FALSE, FALSE, sizeof(struct macro_line)),
                                    g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                    g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    struct gatherer gatherer = {source, reading, program, parser, files};
    for (unsigned i = 0; i < assembly->definition_count; i++)
        define(&gatherer, span_of(assembly->definitions[i].name), NAME_DEFINED);
    add_file(&gatherer, assembly->path, assembly->text)->is_open = true;

    struct span whole = text_of(assembly->text), part = assembly->part.start ? assembly->part : whole;
    unsigned problems_before = reading->problems->count;
    gather_text(&gatherer, assembly->path, part, span_line_number(whole, part.start) - 1);
    if (gatherer.lines_seen > LINE_LIMIT)
        reading_fail(reading, "with what it includes, it has more than %d lines", LINE_LIMIT);
    else if (gatherer.block_end)
        reading_fail(reading, "the file ends before the closing %s", gatherer.block_end);
    g_free(gatherer.block_end);
    g_array_sort(program->allowances, compare_allowances);
    return reading->problems->count == problems_before && !problems_full(reading->problems);
}

void source_lines_clear(struct source_lines *source)
{
    g_array_unref(source->lines);
    g_hash_table_unref(source->names);
    g_ptr_array_unref(source->targets);
}

struct source_survey source_survey_take(const struct input_options *options, const struct assembly *assembly)
{
    struct problems ignored = {0};
    struct reading reading = {assembly->path, NULL, options, &ignored};
    struct source_survey survey = {.program = reading_new_program(&reading, NULL)};
    struct parser *parser = parser_new(survey.program);
    source_lines_read(&survey.source, &reading, assembly, survey.program, parser);
    parser_free(parser);
    problems_clear(&ignored);
    return survey;
}

void source_survey_clear(struct source_survey *survey)
{
    source_lines_clear(&survey->source);
    program_free(survey->program);
}

enum name_kind source_lines_name(const struct source_lines *source, struct span name)
{
    g_autofree char *key = g_strndup(name.start, name.length);
    return GPOINTER_TO_INT(g_hash_table_lookup(source->names, key));
}
