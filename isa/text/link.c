/* Resolves names once the whole text has been read, as an assembler and a linker would. */
#include "isa/text/reader_state.h"

/* Formulas may share parts, so their depth alone does not bound the work. */
enum { EVALUATION_STEP_LIMIT = 2000, LITERAL_OFFSET = 4, TABLE_ENTRY_SIZE = 8, EXTERNAL_SPACING = 256 };

struct linker {
    struct text_reader *reader;
    uint32_t next_external;
    /* Of the formula in hand. */
    uint32_t line;
    bool allows_undefined;
    unsigned steps;
    struct span spelling;
};

struct linked {
    int64_t value;
    int addresses; /* Added minus subtracted: a difference of labels is a plain number. */
};

static bool complain(struct linker *linker, const char *fault, const struct symbol *symbol, const char *hint)
{
    g_autofree char *name = g_strndup(symbol->name.start, MIN(symbol->name.length, 200));
    struct parse_error error = {linker->spelling, g_strdup_printf("'%s' %s%s", name, fault, hint)};
    reader_report(linker->reader, linker->line, &error);
    return false;
}

static uint32_t statement_address(const struct text_reader *reader, uint32_t statement)
{
    const struct program *program = reader->program;
    return statement < program->statement_count ? program->statements[statement].address : reader->address;
}

static bool link_undefined(struct linker *linker, const struct link_formula *leaf, struct linked *result)
{
    struct symbol *symbol = leaf->symbol;
    if (span_is(symbol->name, ".")) {
        reader_needs_assembler(linker->reader, linker->line, "the location counter");
        return false;
    }
    /* LLVM leaves SCRATCH_RSRC_DWORD0 and 1 for a graphics driver to fill in. */
    bool is_external = symbol->is_global || span_starts_with(symbol->name, "SCRATCH_RSRC_DWORD");
    if (!leaf->relocation && !is_external && !linker->allows_undefined) {
        g_autofree char *hint = symbols_suggest(reader_symbols(linker->reader), symbol->name);
        return complain(linker, "is not a register, and no label or symbol has that name", symbol, hint);
    }
    if (!symbol->external_address) {
        symbol->external_address = linker->next_external;
        linker->next_external += EXTERNAL_SPACING;
    }
    *result = (struct linked){symbol->external_address, 1};
    return true;
}

static bool evaluate(struct linker *linker, const struct link_formula *expression, struct linked *result);

static bool link_symbol(struct linker *linker, const struct link_formula *leaf, struct linked *result)
{
    struct symbol *symbol = leaf->symbol;
    symbol->is_used = true;
    if (!linker->spelling.start)
        linker->spelling = leaf->spelling;
    switch (symbol->kind) {
    case SYMBOL_UNDEFINED:
        return link_undefined(linker, leaf, result);
    case SYMBOL_FORMULA:
        if (!symbol->formula || linker->steps > EVALUATION_STEP_LIMIT)
            return complain(linker, "is set to something that cannot be worked out", symbol, "");
        return evaluate(linker, symbol->formula, result);
    case SYMBOL_CONSTANT:
        *result = (struct linked){symbol->value, 0};
        return true;
    default:
        *result =
            (struct linked){symbol->kind == SYMBOL_CODE ? statement_address(linker->reader, symbol->value)
                                                        : DATA_ADDRESS + symbol->value,
                            1};
        return true;
    }
}

static uint32_t table_slot(struct linker *linker, struct symbol *symbol, uint64_t address)
{
    struct data_area *data = &linker->reader->data;
    if (!symbol->table_address) {
        data->size += -data->size % TABLE_ENTRY_SIZE;
        symbol->table_address = DATA_ADDRESS + data->size;
        g_array_append_val(linker->reader->program->pointers, symbol->table_address);
        address = GUINT64_TO_LE(address);
        data_append(data, &address, TABLE_ENTRY_SIZE);
    }
    return symbol->table_address;
}

static bool evaluate(struct linker *linker, const struct link_formula *expression, struct linked *result)
{
    linker->steps++;
    *result = (struct linked){expression->constant, 0};
    if (expression->symbol) {
        if (!link_symbol(linker, expression, result))
            return false;
        if (expression->relocation & RELOCATION_TABLE)
            result->value = table_slot(linker, expression->symbol, result->value);
    } else if (expression->operation) {
        struct linked right;
        if (!evaluate(linker, expression->left, result) || !evaluate(linker, expression->right, &right))
            return false;
        result->addresses = expression->operation == '+'   ? result->addresses + right.addresses
                            : expression->operation == '-' ? result->addresses - right.addresses
                                                           : 0;
        if (!operator_apply(expression->operation, result->value, right.value, &result->value)) {
            reader_report(linker->reader, linker->line,
                          &(struct parse_error){linker->spelling, g_strdup("division by zero")});
            return false;
        }
    }
    return true;
}

static unsigned relocation_of(const struct link_formula *expression)
{
    return expression->operation ? relocation_of(expression->left) | relocation_of(expression->right)
                                 : expression->relocation;
}

static bool evaluate_whole(struct linker *linker, uint32_t line, const struct link_formula *formula,
                           struct linked *result)
{
    linker->line = line;
    linker->steps = 0;
    linker->spelling = (struct span){0};
    return evaluate(linker, formula, result);
}

static void link_branch(struct linker *linker, const struct unresolved *unresolved)
{
    struct text_reader *reader = linker->reader;
    struct statement *statement = &reader->program->statements[unresolved->statement];
    struct symbol *label = unresolved->formula->symbol;
    linker->line = statement->line;
    linker->spelling = unresolved->formula->spelling;
    if (!label || label->kind == SYMBOL_CONSTANT || label->kind == SYMBOL_FORMULA ||
        span_is(label->name, ".")) {
        reader_needs_assembler(reader, statement->line, "a computed branch offset");
    } else if (label->kind == SYMBOL_CODE) {
        statement->target = label->value;
        label->is_used = true;
    } else if (label->kind == SYMBOL_DATA) {
        complain(linker, "is a label of data, not of code", label, "");
    } else if (!label->is_global || statement->instruction->opcode->action != ACTION_CALL) {
        g_autofree char *hint = symbols_suggest(reader_symbols(reader), label->name);
        complain(linker, "is not a label in this file", label, hint);
    }
}

/* An address in an instruction counts from its literal, unless the text asks for an absolute one. */
static void link_operand(struct linker *linker, const struct unresolved *unresolved)
{
    const struct statement *statement = &linker->reader->program->statements[unresolved->statement];
    struct linked result;
    if (!evaluate_whole(linker, statement->line, unresolved->formula, &result))
        return;
    unsigned relocation = relocation_of(unresolved->formula);
    if (result.addresses == 1 && !(relocation & RELOCATION_ABSOLUTE))
        result.value = (int64_t)((uint64_t)result.value - statement->address - LITERAL_OFFSET);
    else if (result.addresses == 1)
        linker->reader->program->is_fixed = true;
    if (relocation & RELOCATION_HIGH)
        result.value >>= 32;
    unresolved->operand->integer =
        relocation & (RELOCATION_LOW | RELOCATION_HIGH) ? (int32_t)result.value : result.value;
}

static void link_data(struct linker *linker)
{
    struct data_area *data = &linker->reader->data;
    linker->allows_undefined = true;
    for (unsigned i = 0; i < data->fixups->len && !problems_full(linker->reader->problems); i++) {
        struct data_fixup fixup = g_array_index(data->fixups, struct data_fixup, i);
        struct linked result;
        if (!evaluate_whole(linker, fixup.line, fixup.formula, &result))
            continue;
        data_patch(data, fixup.offset, fixup.size, result.value);
        if (fixup.size == sizeof(uint64_t) && result.addresses == 1)
            g_array_append_val(linker->reader->program->pointers, (uint32_t){DATA_ADDRESS + fixup.offset});
    }
    uint32_t first = data->runs->len ? g_array_index(data->runs, struct data_run, 0).offset : data->size;
    if (first) {
        struct segment zeros = {DATA_ADDRESS, first, g_bytes_new(NULL, 0)};
        g_array_append_val(linker->reader->program->segments, zeros);
    }
    for (unsigned i = 0; i < data->runs->len; i++) {
        struct data_run *run = &g_array_index(data->runs, struct data_run, i);
        uint32_t end = i + 1 < data->runs->len ? run[1].offset : data->size;
        struct segment segment = {DATA_ADDRESS + run->offset, end - run->offset,
                                  g_byte_array_free_to_bytes(g_steal_pointer(&run->bytes))};
        g_array_append_val(linker->reader->program->segments, segment);
    }
}

static void add_variables(struct text_reader *reader)
{
    uint32_t end = reader->data.size, start = end;
    for (unsigned i = reader->data_labels->len; i-- > 0;) {
        const struct symbol *label = reader->data_labels->pdata[i];
        if (label->kind != SYMBOL_DATA)
            continue;
        end = label->value < start ? start : end;
        start = MIN(label->value, start);
        program_add_variable(reader->program, label->name, DATA_ADDRESS + start, end - start);
    }
}

void reader_link(struct text_reader *reader)
{
    struct linker linker = {.reader = reader, .next_external = EXTERNAL_ADDRESS};
    add_variables(reader);
    const GArray *operands = reader->parser->unresolved;
    for (unsigned i = 0; i < operands->len && !problems_full(reader->problems); i++) {
        const struct unresolved *unresolved = &g_array_index(operands, struct unresolved, i);
        if (action_has_target(reader->program->statements[unresolved->statement].instruction->opcode->action))
            link_branch(&linker, unresolved);
        else
            link_operand(&linker, unresolved);
    }
    link_data(&linker);
    locations_link(reader);
    reader_add_labels(reader);
    reader_find_functions(reader);
    program_finish(reader->program);
    distances_check(reader);
}
