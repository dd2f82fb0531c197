#include "traces/timeline/code.h"

#include "traces/user_source.h"

enum { MOST_HIGH_LEVEL_FILES = 32 };

struct traced_code *traced_code_new(struct trace *trace, const struct program *program)
{
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        trace->counter_names[counter] = counter_name(program->target, counter);
    struct traced_code *code = g_new(struct traced_code, 1);
    *code = (struct traced_code){program, trace, g_new0(uint32_t, program->statement_count)};
    return code;
}

static enum trace_kind kind_of(const struct opcode *opcode)
{
    if (opcode->action == ACTION_WAIT)
        return TRACE_WAIT;
    if (opcode->unit <= UNIT_CONTROL || action_transfers_control(opcode->action) ||
        (opcode->action >= ACTION_BARRIER && opcode->action <= ACTION_BARRIER_STATE))
        return TRACE_CONTROL;
    if (opcode->unit == UNIT_SALU)
        return TRACE_SCALAR;
    return opcode->unit == UNIT_VALU ? TRACE_VECTOR : TRACE_ACCESS;
}

static struct trace_statement describe(const struct traced_code *code, uint32_t statement)
{
    const struct instruction *instruction = code->program->statements[statement].instruction;
    struct trace_statement described = {
        .text = trace_keep(code->trace, instruction_text(instruction)),
        .kind = kind_of(instruction->opcode),
    };
    if (unit_is_vmem(instruction->opcode->unit) || instruction->opcode->unit == UNIT_SMEM)
        described.scope = scope_name(instruction_scope(instruction));
    struct origin origin = user_origin(code->program, statement);
    if (origin.line) {
        g_autofree char *text = g_strdup_printf("%s:%u", origin.file, origin.line);
        described.origin = trace_keep(code->trace, span_of(text));
    }
    return described;
}

uint32_t traced_code_statement(struct traced_code *code, uint32_t statement)
{
    if (statement == NO_STATEMENT)
        return TRACE_NONE;
    if (!code->numbers[statement]) {
        struct trace_statement described = describe(code, statement);
        g_array_append_val(code->trace->statements, described);
        code->numbers[statement] = code->trace->statements->len;
    }
    return code->numbers[statement] - 1;
}

/* The threads of a litmus test are programs of their own that share one file. */
static uint32_t share_source(struct trace *trace, const struct source *source)
{
    const char *path = trace_keep(trace, span_of(source->path));
    struct span text = text_of(source->text);
    for (unsigned i = 0; i < trace->sources->len; i++) {
        const struct trace_source *known = TRACE_AT(trace->sources, source, i);
        if (known->path == path && span_equal(text, (struct span){known->text->str, known->text->len}))
            return i;
    }
    uint32_t index = trace_add_source(trace, path, SOURCE_ASSEMBLY);
    g_string_append_len(TRACE_AT(trace->sources, source, index)->text, text.start, (gssize)text.length);
    return index;
}

static struct trace_statement *traced(const struct traced_code *code, uint32_t statement)
{
    uint32_t number = code->numbers[statement];
    return number ? TRACE_AT(code->trace->statements, statement, number - 1) : NULL;
}

static void place_in_sources(const struct traced_code *code)
{
    const struct program *program = code->program;
    g_autofree uint32_t *shared = g_new0(uint32_t, program->sources->len); /* 1 + the trace's index. */
    for (uint32_t i = 0; i < program->statement_count; i++) {
        if (!traced(code, i) || !program->statements[i].line)
            continue;
        struct source_line line = program_source_line(program, program->statements[i].line);
        uint32_t *source = &shared[line.source - (const struct source *)program->sources->data];
        if (!*source)
            *source = 1 + share_source(code->trace, line.source);
        traced(code, i)->source = *source - 1;
        traced(code, i)->line = line.number;
    }
}

/* A file of the user's, once the trace has it. */
struct high_level_file {
    uint32_t source, line_count;
};

static struct high_level_file copy_high_level(const struct traced_code *code, const char *file)
{
    g_autofree char *found = source_locate(file, code->program->path), *path = source_path_for_user(found);
    g_autoptr(GBytes) bytes = source_is_installed(found) ? NULL : source_read(found);
    if (!bytes)
        return (struct high_level_file){0};
    struct high_level_file copy = {trace_add_source(code->trace, path, SOURCE_HIGH_LEVEL)};
    struct span rest = text_of(bytes), line;
    g_string_append_len(TRACE_AT(code->trace->sources, source, copy.source)->text, rest.start,
                        (gssize)rest.length);
    while (span_next_line(&rest, &line))
        copy.line_count++;
    return copy;
}

static void place_in_high_level(const struct traced_code *code)
{
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (uint32_t i = 0; i < code->program->statement_count; i++) {
        struct origin origin = traced(code, i) ? user_origin(code->program, i) : (struct origin){0};
        if (!origin.line || origin.is_macro)
            continue;
        if (!g_hash_table_contains(files, origin.file) && code->trace->sources->len < MOST_HIGH_LEVEL_FILES) {
            struct high_level_file copy = copy_high_level(code, origin.file);
            g_hash_table_insert(files, (char *)origin.file, g_memdup2(&copy, sizeof copy));
        }
        const struct high_level_file *file = g_hash_table_lookup(files, origin.file);
        if (file && origin.line <= file->line_count) {
            traced(code, i)->origin_source = file->source;
            traced(code, i)->origin_line = origin.line;
        }
    }
}

static bool needs_listing(const struct traced_code *code, const struct function *function)
{
    for (uint32_t i = function->first; i < function->end; i++)
        if (traced(code, i) && !traced(code, i)->line)
            return true;
    return false;
}

/* Appends the function to a listing that has `lines` lines, and returns how many it has then. */
static uint32_t list_function(const struct traced_code *code, const struct function *function,
                              uint32_t source, uint32_t lines)
{
    GString *listing = TRACE_AT(code->trace->sources, source, source)->text;
    for (uint32_t i = function->first; i < function->end; i++) {
        const char *label = i == function->first ? function->title : program_label_at(code->program, i);
        if (label && *label) {
            g_autofree char *printable = text_printable(span_of(label));
            g_string_append_printf(listing, "%s:\n", printable);
            lines++;
        }
        g_autofree char *text = text_printable(instruction_text(code->program->statements[i].instruction));
        g_string_append_printf(listing, "+0x%x\t%s", program_offset_of(code->program, i), text);
        /* A disassembler gives a branch only its distance in words, unless it knows a label. */
        uint32_t target = code->program->statements[i].target;
        if (action_transfers_control(code->program->statements[i].instruction->opcode->action) &&
            target >= function->first && target < function->end && !program_label_at(code->program, target))
            g_string_append_printf(listing, " ; to +0x%x", program_offset_of(code->program, target));
        g_string_append_c(listing, '\n');
        lines++;
        if (traced(code, i) && !traced(code, i)->line) {
            traced(code, i)->source = source;
            traced(code, i)->line = lines;
        }
    }
    return lines;
}

void traced_code_finish(struct traced_code *code)
{
    place_in_sources(code);
    uint32_t listing = TRACE_NONE, lines = 0;
    for (unsigned i = 0; i < code->program->functions->len; i++) {
        const struct function *function = program_function(code->program, i);
        if (!needs_listing(code, function))
            continue;
        if (listing == TRACE_NONE)
            listing = trace_add_source(code->trace, code->program->path, SOURCE_LISTING);
        lines = list_function(code, function, listing, lines);
    }
    place_in_high_level(code);
    g_free(code->numbers);
    g_free(code);
}
