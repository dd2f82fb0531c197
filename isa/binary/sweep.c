#include "isa/binary/sweep.h"

#include "base/bytes.h"
#include "isa/binary/code_symbols.h"

G_STATIC_ASSERT(STATEMENT_LIMIT < 1 << 26); /* See struct decoded_words. */

struct statement_form {
    uint8_t size : 6;
    bool has_target : 1, wave64 : 1;
};

struct sweep {
    const struct image *image;
    struct program *program;
    struct word_decoder *decoder;
    struct code_layout layout;
    const struct code_symbol *symbols, *next_symbol, *symbols_end;
    bool usual_wave64; /* For code with no descriptor. */

    const struct section *section;
    uint32_t address;
    bool in_function;
    uint32_t function_end; /* 0 if the function in hand gives no size. */
    bool wave64;
    struct statement_form *forms; /* By statement. */
};

static const uint8_t *bytes_at(const struct sweep *sweep, uint32_t address)
{
    return sweep->section->bytes + (address - sweep->section->address);
}

static uint32_t word_at(const struct sweep *sweep, uint32_t address)
{
    return little_endian(bytes_at(sweep, address), WORD_SIZE);
}

static void add_branch(struct sweep *sweep, uint32_t statement, uint32_t address)
{
    void *far;
    GHashTable *far_branches = sweep->image->far_branches;
    bool is_far = g_hash_table_size(far_branches) &&
                  g_hash_table_lookup_extended(far_branches, GUINT_TO_POINTER(address), NULL, &far);
    layout_add_branch(&sweep->layout, statement,
                      is_far ? GPOINTER_TO_UINT(far) : branch_destination(address, word_at(sweep, address)));
}

/* A library's kernels repeat long runs of each other's code, and those are quicker to compare than to look
 * up. Adds the statements from `model` on for as long as their bytes stand here too, before `stop`. */
static void repeat_run(struct sweep *sweep, uint32_t model, uint32_t model_address, uint32_t stop)
{
    struct program *program = sweep->program;
    struct statement *statements = program->statements;
    uint32_t count = program->statement_count, address = sweep->address;
    if (model == 0 || model_address >= address || model_address < sweep->section->address)
        return;
    uint32_t distance = address - model_address, end = address;
    while (end + WORD_SIZE <= stop && word_at(sweep, end) == word_at(sweep, end - distance))
        end += WORD_SIZE;
    for (; address < end && count < program->statement_capacity && model < count; count++, model++) {
        struct statement_form form = sweep->forms[model];
        if (!form.size || address + form.size > end || form.wave64 != sweep->wave64 ||
            statements[model].address + distance != address)
            break;
        statements[count] = (struct statement){statements[model].instruction, address, NO_STATEMENT};
        sweep->forms[count] = form;
        if (form.has_target)
            add_branch(sweep, count, address);
        address += form.size;
    }
    program->statement_count = count;
    sweep->address = address;
}

/* Decodes what starts before `stop` and ends by `limit`. False at a word that is not understood. */
static bool decode_run(struct sweep *sweep, uint32_t stop, uint32_t limit)
{
    struct program *program = sweep->program;
    while (sweep->address < stop && program->statement_count < program->statement_capacity) {
        uint32_t address = sweep->address, index = program->statement_count++;
        struct decoded_words *decoded =
            decoder_decode(sweep->decoder, bytes_at(sweep, address), limit - address, sweep->wave64);
        program->statements[index] = (struct statement){decoded->instruction, address, NO_STATEMENT};
        sweep->forms[index] = (struct statement_form){decoded->size, decoded->has_target, sweep->wave64};
        if (!decoded->size)
            return false;
        if (decoded->has_target)
            add_branch(sweep, index, address);
        sweep->address += decoded->size;
        repeat_run(sweep, decoded->next_statement, decoded->next_address, MIN(stop, limit));
        decoded->next_statement = index + 1;
        decoded->next_address = address + decoded->size;
    }
    return sweep->address >= stop;
}

static bool is_flowing(const struct sweep *sweep)
{
    const struct program *program = sweep->program;
    return program->statement_count == 0 ||
           instruction_falls_through(program->statements[program->statement_count - 1].instruction);
}

static bool is_padding_at(const struct sweep *sweep, uint32_t address, uint32_t stop)
{
    return address + WORD_SIZE <= stop && word_is_padding(word_at(sweep, address));
}

static uint32_t end_of_padding(const struct sweep *sweep, uint32_t stop)
{
    uint32_t end = sweep->address;
    while (is_padding_at(sweep, end, stop))
        end += WORD_SIZE;
    return end;
}

static void skip_padding(struct sweep *sweep, uint32_t stop)
{
    uint32_t start = sweep->address;
    sweep->address = end_of_padding(sweep, stop);
    layout_add_gap(&sweep->layout, start, sweep->address);
}

/* Outside any function's extent, padding may follow every instruction that does not fall through. */
static void decode_with_padding(struct sweep *sweep, uint32_t stop, uint32_t limit)
{
    while (sweep->address < stop) {
        bool is_past_end =
            is_padding_at(sweep, sweep->address, stop) && word_at(sweep, sweep->address) == WORD_S_CODE_END;
        if (!is_past_end && !decode_run(sweep, sweep->address + 1, limit))
            return;
        if (is_past_end || !is_flowing(sweep))
            skip_padding(sweep, stop);
    }
}

/* Takes the code up to `stop`, where there is a symbol or a function's end. */
static void sweep_stretch(struct sweep *sweep, uint32_t stop, uint32_t limit)
{
    uint32_t content_end = sweep->in_function ? stop : sweep->address;
    /* A function that gives no size runs on to the next, and so takes in the padding before that. */
    bool may_pad = !sweep->function_end && (stop == limit || stop % KERNEL_ALIGNMENT == 0);
    while (may_pad && content_end >= sweep->address + WORD_SIZE &&
           word_is_padding(word_at(sweep, content_end - WORD_SIZE)))
        content_end -= WORD_SIZE;
    bool has_content = content_end > sweep->address;
    if (decode_run(sweep, content_end, limit)) {
        if (has_content && !is_flowing(sweep))
            skip_padding(sweep, stop);
        decode_with_padding(sweep, stop, limit);
    }
    /* After a word that was not understood, nothing says where an instruction starts until the next symbol.
     */
    layout_add_untrusted(&sweep->layout, sweep->address, stop);
    sweep->address = MAX(sweep->address, stop);
}

static void pass_symbols(struct sweep *sweep)
{
    uint32_t here = sweep->address;
    bool in_new_function = false;
    for (; sweep->next_symbol < sweep->symbols_end && sweep->next_symbol->address <= here;
         sweep->next_symbol++) {
        const struct code_symbol *symbol = sweep->next_symbol;
        if (symbol->address < here) /* It points into an instruction, or at no code. */
            continue;
        layout_add_landmark(&sweep->layout, symbol->landmark);
        if (symbol->landmark.kind == LANDMARK_FUNCTION && !in_new_function) {
            in_new_function = sweep->in_function = true;
            sweep->function_end = 0;
            sweep->wave64 = sweep->usual_wave64;
        }
        if (symbol->landmark.descriptor)
            sweep->wave64 = descriptor_is_wave64(sweep->program->target, symbol->landmark.descriptor);
        uint64_t section_end = sweep->section->address + sweep->section->size;
        if (symbol->size)
            sweep->function_end = MIN((uint64_t)here + symbol->size, section_end);
        sweep->address = MAX(sweep->address, MIN((uint64_t)here + symbol->skipped, section_end));
    }
}

static void leave_function(struct sweep *sweep)
{
    sweep->in_function = false;
    sweep->function_end = 0;
    layout_add_landmark(&sweep->layout, (struct landmark){LANDMARK_FUNCTION_END});
    layout_link_recent(&sweep->layout);
}

static void sweep_section(struct sweep *sweep, const struct section *section)
{
    uint32_t end = section->address + section->size;
    sweep->section = section;
    sweep->address = section->address;
    leave_function(sweep);
    while (sweep->address < end) {
        uint32_t before = sweep->address;
        pass_symbols(sweep);
        const struct code_symbol *next = sweep->next_symbol < sweep->symbols_end ? sweep->next_symbol : NULL;
        uint32_t stop = next ? MIN(next->address, end) : end;
        /* An instruction may run over a label, which can point at its literal, but not into a function. */
        uint32_t limit = next && next->landmark.kind == LANDMARK_FUNCTION ? stop : end;
        /* Data may be padded too, and so is a linked file that had no code. */
        if (!sweep->in_function &&
            (sweep->address > before || (limit < end && end_of_padding(sweep, stop) == stop)))
            skip_padding(sweep, stop);
        sweep_stretch(sweep, sweep->function_end ? MIN(stop, sweep->function_end) : stop, limit);
        if (sweep->function_end && sweep->address >= sweep->function_end) {
            leave_function(sweep);
            skip_padding(sweep, stop);
        }
    }
    layout_add_gap(&sweep->layout, end, end + 1); /* A label may stand at the very end. */
}

static void sweep_sections(struct sweep *sweep, const GPtrArray *sections)
{
    struct program *program = sweep->program;
    program->statement_count = 0;
    g_array_set_size(program->labels, 0);
    g_array_set_size(program->functions, 0);
    sweep->layout = layout_new(program);
    sweep->next_symbol = sweep->symbols;
    sweep->wave64 = sweep->usual_wave64;
    for (unsigned i = 0; i < sections->len; i++)
        sweep_section(sweep, sections->pdata[i]);
    layout_finish(&sweep->layout);
    layout_clear(&sweep->layout);
}

/* Room for the most statements that the code could hold. Pages that stay unused cost nothing. */
static void reserve_statements(struct program *program, const GPtrArray *sections, unsigned symbol_count)
{
    uint64_t most = symbol_count * 2;
    for (unsigned i = 0; i < sections->len; i++)
        most += ((const struct section *)sections->pdata[i])->size / WORD_SIZE + 1;
    program_expect_statements(program, MIN(most, STATEMENT_LIMIT));
}

/* Functions are compiled with the kernels that call them. */
static enum lanes lanes_of_kernels(const struct sweep *sweep)
{
    unsigned seen = 0;
    for (const struct code_symbol *symbol = sweep->symbols; symbol < sweep->symbols_end; symbol++)
        if (symbol->landmark.descriptor)
            seen |= descriptor_is_wave64(sweep->program->target, symbol->landmark.descriptor) ? LANES_64
                                                                                              : LANES_32;
    return seen == (LANES_32 | LANES_64) ? LANES_UNKNOWN : seen;
}

static bool uses_both_halves_of_exec(const struct instruction *instruction)
{
    if (instruction->opcode->unit != UNIT_SALU)
        return false;
    for (unsigned i = 0; i < instruction->explicit_count; i++)
        if (instruction->operands[i].reg == REG_EXEC && instruction->operands[i].count == 2)
            return true;
    return instruction->opcode->operation && instruction->opcode->type == U64;
}

/* A lane mask is encoded the same in either wave size, so only the scalar code around it can tell. */
static bool shows_wave64(const struct program *program)
{
    for (unsigned i = 0; i < program->functions->len; i++) {
        const struct function *function = program_function(program, i);
        for (uint32_t at = function->first; at < function->end && !function->has_descriptor; at++)
            if (uses_both_halves_of_exec(program->statements[at].instruction))
                return true;
    }
    return false;
}

bool sweep_code(const struct image *image, const GPtrArray *sections, struct word_decoder *decoder,
                enum lanes lanes, bool assumes_wave64, struct program *program)
{
    struct sweep sweep = {.image = image, .program = program, .decoder = decoder};
    struct arena descriptors = {0};
    g_autoptr(GArray) symbols = code_symbols_read(image, &descriptors, program);
    if (symbols->len) {
        sweep.symbols = (const struct code_symbol *)symbols->data;
        sweep.symbols_end = sweep.symbols + symbols->len;
    }
    lanes = lanes ? lanes : lanes_of_kernels(&sweep);
    sweep.usual_wave64 = lanes ? lanes == LANES_64 : assumes_wave64;
    reserve_statements(program, sections, symbols->len);
    g_autofree struct statement_form *forms = sweep.forms =
        g_new(struct statement_form, program->statement_capacity);
    sweep_sections(&sweep, sections);
    if (!lanes && !sweep.usual_wave64 && program->target->family != FAMILY_GFX125X && shows_wave64(program)) {
        sweep.usual_wave64 = true;
        sweep_sections(&sweep, sections);
    }
    arena_clear(&descriptors);
    return sweep.usual_wave64;
}
