#include "isa/program.h"

#include "base/large_pages.h"
#include "base/sorted.h"

static void source_clear(void *element)
{
    struct source *source = element;
    g_bytes_unref(source->text);
    g_array_unref(source->line_starts);
}

static void segment_clear(void *element)
{
    g_bytes_unref(((struct segment *)element)->bytes);
}

struct program *program_new(const char *path, const struct target *target)
{
    struct program *program = g_new(struct program, 1);
    *program = (struct program){
        .target = target,
        .functions = g_array_new(FALSE, FALSE, sizeof(struct function)),
        .labels = g_array_new(FALSE, FALSE, sizeof(struct label)),
        .sources = g_array_new(FALSE, FALSE, sizeof(struct source)),
        .origins = g_array_new(FALSE, FALSE, sizeof(struct origin)),
        .segments = g_array_new(FALSE, FALSE, sizeof(struct segment)),
        .variables = g_array_new(FALSE, FALSE, sizeof(struct variable)),
        .pointers = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
        .allowances = g_array_new(FALSE, FALSE, sizeof(struct allowance)),
    };
    g_array_set_clear_func(program->sources, source_clear);
    g_array_set_clear_func(program->segments, segment_clear);
    program->path = arena_strdup(&program->arena, path);
    return program;
}

void program_free(struct program *program)
{
    if (!program)
        return;
    g_free(program->statements);
    g_array_unref(program->functions);
    g_array_unref(program->labels);
    g_array_unref(program->sources);
    g_array_unref(program->origins);
    g_array_unref(program->segments);
    g_array_unref(program->variables);
    g_array_unref(program->pointers);
    g_array_unref(program->allowances);
    arena_clear(&program->arena);
    g_free(program);
}

const struct function *program_function_at(const struct program *program, uint32_t statement)
{
    const GArray *functions = program->functions;
    return program_function(
        program, COUNT_UP_TO(functions->data, functions->len, struct function, first, statement) - 1);
}

/* The search is among the statements from `first` up to `end`. */
static uint32_t statement_among(const struct program *program, uint32_t first, uint32_t end, uint64_t address)
{
    uint32_t count =
        first + COUNT_UP_TO(program->statements + first, end - first, struct statement, address, address);
    if (count == 0 || program->statements[count - 1].address != address)
        return NO_STATEMENT;
    /* A soft fence has no size, so it shares its address with what follows. */
    while (count > 1 && program->statements[count - 2].address == address)
        count--;
    return count - 1;
}

uint32_t program_statement_at(const struct program *program, uint64_t address)
{
    return statement_among(program, 0, program->statement_count, address);
}

uint32_t program_statement_near(const struct program *program, uint32_t near, uint64_t address)
{
    /* A guess by the usual size comes close, and each step of a search may miss the cache. */
    enum { USUAL_SIZE = 6, GUESSES = 2 };
    for (int i = 0; i < GUESSES; i++) {
        int64_t guess = near + ((int64_t)(uint32_t)address - program->statements[near].address) / USUAL_SIZE;
        near = CLAMP(guess, 0, program->statement_count - 1);
    }
    /* Apart from soft fences, each statement takes a word or more. */
    uint64_t here = program->statements[near].address, reach = (MAX(here, address) - MIN(here, address)) / 4;
    uint32_t found =
        address < here
            ? statement_among(program, near - MIN(near, reach), near, address)
            : statement_among(program, near, MIN(near + reach + 1, program->statement_count), address);
    return found != NO_STATEMENT ? found : program_statement_at(program, address);
}

const char *program_label_at(const struct program *program, uint32_t statement)
{
    const struct label *labels = (const struct label *)program->labels->data;
    uint32_t count = COUNT_UP_TO(labels, program->labels->len, struct label, statement, statement);
    return count && labels[count - 1].statement == statement ? labels[count - 1].name : NULL;
}

bool program_address_is_sure(const struct program *program, uint32_t statement)
{
    enum { LONGEST_TABLE = 1024 };
    if (!program->is_editable || program->expanded)
        return true;
    for (uint32_t at = statement; at > 0; at--) {
        const struct opcode *before = program->statements[at - 1].instruction->opcode;
        if (action_is_call(before->action) || before->action == ACTION_GET_PC ||
            program_label_at(program, at))
            return true;
        if (!opcode_has_plain_size(before) || statement - at == LONGEST_TABLE)
            return false;
    }
    return true;
}

struct source_line program_source_line(const struct program *program, uint32_t line)
{
    const struct source *sources = (const struct source *)program->sources->data;
    uint32_t index = COUNT_UP_TO(sources, program->sources->len, struct source, lines_before, line - 1) - 1;
    struct source_line result = {&sources[index], line - sources[index].lines_before, span_of("")};
    if (result.number <= result.source->line_starts->len) {
        struct span text = text_of(result.source->text);
        uint32_t start = g_array_index(result.source->line_starts, uint32_t, result.number - 1);
        struct span rest = span_between(text.start + start, span_end(text));
        span_next_line(&rest, &result.text);
    }
    return result;
}

uint32_t program_add_source(struct program *program, const char *path, GBytes *text)
{
    g_assert(g_bytes_get_size(text) <= SOURCE_SIZE_LIMIT);
    struct source source = {
        .path = arena_strdup(&program->arena, path),
        .text = g_bytes_ref(text),
        .line_starts = text_line_starts(text_of(text)),
    };
    if (program->sources->len) {
        const struct source *last =
            &g_array_index(program->sources, struct source, program->sources->len - 1);
        source.lines_before = last->lines_before + last->line_starts->len;
    }
    g_array_append_val(program->sources, source);
    return source.lines_before;
}

const char *program_keep_path(struct program *program, const char *folder, const char *path)
{
    while (g_str_has_prefix(path, "./"))
        path += strlen("./");
    g_autofree char *whole = g_build_filename(folder && !g_path_is_absolute(path) ? folder : "", path, NULL);
    return arena_strdup(&program->arena, whole);
}

uint32_t program_add_origin(struct program *program, struct origin origin)
{
    g_array_append_val(program->origins, origin);
    return program->origins->len;
}

struct instruction *program_keep_instruction(struct program *program, const struct instruction *model,
                                             struct span text)
{
    size_t operands_size = model->operand_count * sizeof *model->operands,
           modifiers_size = model->modifier_count * sizeof *model->modifiers;
    struct instruction *copy = arena_alloc(&program->arena, sizeof *model + operands_size + modifiers_size);
    char *operands = (char *)(copy + 1), *modifiers = operands + operands_size;
    *copy = *model;
    copy->operands = (struct operand *)operands;
    copy->modifiers = (struct modifier *)modifiers;
    copy->text = text.start;
    copy->text_length = MIN(text.length, UINT16_MAX);
    copy->id = program->instruction_count++;
    /* For sizes that it knows to be small, GCC would inline memcpy as a string instruction, which is slow to
     * start. */
    if (operands_size)
        memmove(operands, model->operands, operands_size);
    if (modifiers_size)
        memmove(modifiers, model->modifiers, modifiers_size);
    return copy;
}

static const struct origin *origin_numbered(const struct program *program, uint32_t number)
{
    return number ? &g_array_index(program->origins, struct origin, number - 1) : NULL;
}

const struct origin *program_origin_of(const struct program *program, uint32_t statement)
{
    struct deferred_origins *deferred = program->deferred_origins;
    if (deferred) {
        pthread_mutex_lock(&deferred->lock);
        if (deferred->read)
            deferred->read(deferred->owner, deferred->code_object);
        deferred->read = NULL;
        pthread_mutex_unlock(&deferred->lock);
    }
    return origin_numbered(program, program->statements[statement].origin);
}

const struct origin *program_caller_of(const struct program *program, const struct origin *origin)
{
    return origin_numbered(program, origin->inlined_at);
}

void program_expect_statements(struct program *program, uint32_t most)
{
    program->statement_capacity = program->statement_count + most;
    program->statements = g_renew(struct statement, program->statements, program->statement_capacity);
    large_pages_prefer(program->statements, program->statement_capacity * sizeof *program->statements);
}

struct statement *program_add_statements(struct program *program, uint32_t count)
{
    uint32_t first = program->statement_count;
    program->statement_count += count;
    if (program->statement_count > program->statement_capacity) {
        program->statement_capacity = MAX(program->statement_count, program->statement_capacity * 2 + 256);
        program->statements = g_renew(struct statement, program->statements, program->statement_capacity);
    }
    return &program->statements[first];
}

struct function *program_add_function(struct program *program, struct span name, uint32_t first)
{
    const char *kept = arena_string(&program->arena, name.start, name.length);
    struct function function = {
        .name = kept, .title = kept, .first = first, .descriptor = descriptor_default()};
    g_array_append_val(program->functions, function);
    return &g_array_index(program->functions, struct function, program->functions->len - 1);
}

/* With no descriptor, the code shows what it is. A compiled function opens with waits and leaves by a return
 * or a tail call, though it may also trap, or do nothing else. Other code is a function if it returns and
 * never ends the program.
 */
static void infer_from_code(const struct program *program, struct function *function, bool usually_wave64)
{
    bool ends = false, jumps_away = false, returns = false;
    unsigned mask_width = 0;
    bool opens_as_called = function->is_declared &&
                           program->statements[function->first].instruction->opcode->action == ACTION_WAIT;
    /* A compiled function's last few instructions usually settle it. */
    for (uint32_t i = function->end;
         i-- > function->first && !(opens_as_called && jumps_away && mask_width);) {
        const struct instruction *instruction = program->statements[i].instruction;
        enum action action = instruction->opcode->action;
        ends |= action == ACTION_END && instruction->opcode->stem != STEM_CODE_END;
        jumps_away |= action == ACTION_INDIRECT_JUMP;
        returns |= instruction_returns(instruction);
        mask_width = MAX(mask_width, instruction->mask_width);
    }
    function->is_kernel = !(opens_as_called && (jumps_away || !ends)) && (ends || !returns);
    function->wave64 = mask_width ? mask_width == 2 : usually_wave64;
}

void program_finish(struct program *program)
{
    GArray *functions = program->functions;
    if (program->statement_count && (functions->len == 0 || program_function(program, 0)->first > 0)) {
        struct function snippet = {.name = "", .title = "", .descriptor = descriptor_default()};
        g_array_prepend_val(functions, snippet);
    }
    unsigned kept = 0;
    bool usually_wave64 = program->target->family == FAMILY_GFX9, has_kernel = false, all_split = true;
    for (unsigned i = 0; i < functions->len; i++) {
        struct function function = *program_function(program, i);
        function.end =
            i + 1 < functions->len ? program_function(program, i + 1)->first : program->statement_count;
        if (function.has_descriptor) {
            function.is_kernel = function.is_declared = true;
            function.wave64 = descriptor_is_wave64(program->target, &function.descriptor);
            usually_wave64 = function.wave64;
            has_kernel = true;
            all_split &= function.descriptor.field[DESCRIPTOR_TG_SPLIT] != 0;
        }
        if (function.first == function.end)
            continue;
        uint32_t offset = descriptor_entry_offset(program->target, &function.descriptor);
        uint64_t start = program->statements[function.first].address;
        function.entry = offset ? program_statement_at(program, start + offset) : function.first;
        g_array_index(functions, struct function, kept++) = function;
    }
    g_array_set_size(functions, kept);
    for (unsigned i = 0; i < functions->len; i++) {
        struct function *function = &g_array_index(functions, struct function, i);
        if (function->has_descriptor)
            continue;
        infer_from_code(program, function, usually_wave64);
        /* A function runs in its caller's mode. */
        function->descriptor.field[DESCRIPTOR_TG_SPLIT] = has_kernel && all_split && !function->is_kernel;
    }
}

static int compare_lines(const void *a, const void *b)
{
    /* A comment with no statement after it has line 0, and comes last. */
    uint32_t left = ((const struct allowance *)a)->line - 1, right = ((const struct allowance *)b)->line - 1;
    return COMPARE(left, right);
}

bool program_allows(const struct program *program, uint32_t statement, const char *rule)
{
    if (program->tolerated && program->tolerated[statement])
        return true;
    struct allowance wanted = {program->statements[statement].line};
    unsigned index;
    if (!wanted.line || !g_array_binary_search(program->allowances, &wanted, compare_lines, &index))
        return false;
    const struct allowance *all = (const struct allowance *)program->allowances->data;
    while (index > 0 && all[index - 1].line == wanted.line)
        index--;
    for (; index < program->allowances->len && all[index].line == wanted.line; index++)
        if (span_is(span_of(all[index].rule), rule))
            return true;
    return false;
}
