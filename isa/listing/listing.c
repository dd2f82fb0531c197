#include "isa/listing/listing.h"

#include "isa/text/comments.h"

enum { WORD_DIGITS = 8 };

struct definition_of_label {
    uint64_t address;
    uint32_t statement, scope;
};

struct pending_branch {
    uint32_t statement, scope;
    uint64_t destination;
    struct span label;
    bool has_word;
};

struct listing listing_begin(const struct reading *reading, struct program *program, struct parser *parser,
                             GBytes *text)
{
    program_add_source(program, reading->path, text);
    return (struct listing){
        .reading = reading,
        .program = program,
        .parser = parser,
        .layout = layout_new(program),
        .problems_before = reading->problems->count,
        .rest = text_of(text),
        .labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref),
        .branches = g_array_new(FALSE, FALSE, sizeof(struct pending_branch)),
    };
}

bool listing_end(struct listing *listing)
{
    struct problems *problems = listing->reading->problems;
    if (listing->address >= EXTERNAL_ADDRESS || listing->program->statement_count >= STATEMENT_LIMIT)
        reading_fail(listing->reading, "a listing may have at most %d instructions, below the address 0x%x",
                     STATEMENT_LIMIT, EXTERNAL_ADDRESS);
    if (problems->count == listing->problems_before)
        listing_link(listing);
    bool is_sound = problems->count == listing->problems_before && !problems_full(problems);
    if (is_sound)
        layout_finish(&listing->layout);
    layout_clear(&listing->layout);
    g_hash_table_unref(listing->labels);
    g_array_unref(listing->branches);
    return is_sound;
}

bool listing_next_line(struct listing *listing)
{
    listing->line++;
    return !problems_full(listing->reading->problems) && listing->address < EXTERNAL_ADDRESS &&
           listing->program->statement_count < STATEMENT_LIMIT &&
           span_next_line(&listing->rest, &listing->line_text);
}

void listing_report(struct listing *listing, struct parse_error *error)
{
    problems_add_at(listing->reading->problems, listing->reading->path, listing->line, listing->line_text,
                    error->culprit, "%s%s", error->message,
                    listing->program->target_assumed ? " (a listing names no target: give it with --target)"
                                                     : "");
    g_clear_pointer(&error->message, g_free);
}

void listing_read_remark(struct listing *listing)
{
    struct span line = listing->line_text;
    const char *start = span_find(line, REMARK_PREFIX ":");
    if (!start)
        return;
    struct parse_error error;
    struct cursor cursor = cursor_over(span_between(start, span_end(line)), &error);
    const struct instruction *fence;
    if (!remark_read(listing->parser, &cursor, line_if_it_has_code(listing->program, listing->line), &fence))
        listing_report(listing, &error);
    else if (fence)
        listing_add_statement(listing, fence, 0, span_of(""), 0);
}

void listing_add_label(struct listing *listing, enum landmark_kind kind, struct span name)
{
    layout_add_landmark(&listing->layout, (struct landmark){kind, name});
    listing->scope += kind != LANDMARK_LABEL;
    g_autofree char *key = g_strndup(name.start, name.length);
    GArray *definitions = g_hash_table_lookup(listing->labels, key);
    if (!definitions) {
        definitions = g_array_new(FALSE, FALSE, sizeof(struct definition_of_label));
        g_hash_table_insert(listing->labels, g_steal_pointer(&key), definitions);
    }
    g_array_append_val(
        definitions,
        ((struct definition_of_label){listing->address, listing->program->statement_count, listing->scope}));
}

void listing_add_statement(struct listing *listing, const struct instruction *instruction, uint32_t size,
                           struct span label, uint32_t word)
{
    struct program *program = listing->program;
    if (action_has_target(instruction->opcode->action)) {
        struct pending_branch branch = {program->statement_count, listing->scope,
                                        branch_destination(listing->address, word), label, word != 0};
        g_array_append_val(listing->branches, branch);
    }
    *program_add_statements(program, 1) =
        (struct statement){instruction, listing->address, NO_STATEMENT, listing->line, listing->origin};
    listing->address += size;
    allowances_bind(program, listing->line);
}

/* The kernels of a library each have labels of the same names. */
static const struct definition_of_label *nearest_definition(const GArray *list, uint64_t address)
{
    const struct definition_of_label *definitions = (const struct definition_of_label *)list->data;
    unsigned low = 0, high = list->len - 1;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (address <= (definitions[middle].address + definitions[middle + 1].address) / 2)
            high = middle;
        else
            low = middle + 1;
    }
    return &definitions[low];
}

/* objdump lists one label for an address, and a branch may use another. Only the word then says where it
 * goes. With no word either, as in an excerpt, the branch leaves the program. */
static void link_branch(struct listing *listing, const struct pending_branch *branch)
{
    g_autofree char *key = g_strndup(branch->label.start, branch->label.length);
    const GArray *definitions = g_hash_table_lookup(listing->labels, key);
    const struct definition_of_label *label =
        definitions ? nearest_definition(definitions, branch->destination) : NULL;
    if (branch->label.length == 0 || (branch->has_word && (!label || label->scope != branch->scope))) {
        layout_add_branch(&listing->layout, branch->statement, branch->destination);
        return;
    }
    listing->program->statements[branch->statement].target = label ? label->statement : NO_STATEMENT;
    layout_add_linked_branch(&listing->layout, branch->statement);
}

void listing_link(struct listing *listing)
{
    for (unsigned i = 0; i < listing->branches->len; i++)
        link_branch(listing, &g_array_index(listing->branches, struct pending_branch, i));
    g_array_set_size(listing->branches, 0);
    g_hash_table_remove_all(listing->labels);
}

bool looks_like_instruction(struct span text)
{
    static const char *const prefixes[] = {"s_",       "v_",      "ds_",      "global_", "flat_",
                                           "scratch_", "buffer_", "tbuffer_", "image_",  NULL};
    return span_starts_with_any(text, prefixes);
}

size_t listing_read_hexadecimal(struct span text, uint64_t *number)
{
    size_t digits = 0;
    uint64_t value = 0;
    for (; digits < text.length && g_ascii_isxdigit(text.start[digits]); digits++)
        value = value << 4 | digit_value(text.start[digits]);
    *number = value;
    return digits;
}

struct listed_words listing_take_words(struct span *text)
{
    struct listed_words words = {0};
    for (*text = span_trim(*text); words.count < LISTING_MOST_WORDS;) {
        uint64_t word;
        size_t digits = listing_read_hexadecimal(*text, &word);
        if (digits != WORD_DIGITS || (digits < text->length && !g_ascii_isspace(text->start[digits])))
            break;
        words.little_endian[words.count++] = GUINT32_TO_LE((uint32_t)word);
        *text = span_trim(span_between(text->start + digits, span_end(*text)));
    }
    return words;
}
