#include "isa/listing/aco_listing.h"

#include "isa/disassembly/decoder.h"
#include "isa/listing/listing.h"

#define CODE_HEADING "disasm:"
#define REPEAT_NOTE "(then repeated "

/* An excerpt has no heading, and is known by how its first lines look. */
enum { EXCERPT_LINES = 4, REPEAT_LIMIT = 1 << 16 };

struct aco {
    struct listing listing;
    struct word_decoder *decoder;
    GHashTable *shader_counts; /* By title. */
    struct span title;         /* The last line outside the code. */
    bool in_code, is_trusted, wave64;
    uint32_t last_size;
};

static bool is_label(struct span line)
{
    return line.length > strlen("BB:") && span_starts_with(line, "BB") && span_end(line)[-1] == ':';
}

/* Splits "text ; WORDS". */
static struct listed_words words_of(struct span line, struct span *text)
{
    const char *semicolon = memchr(line.start, ';', line.length);
    *text = span_trim(span_between(line.start, semicolon ? semicolon : span_end(line)));
    struct span comment = span_between(semicolon ? semicolon + 1 : span_end(line), span_end(line));
    return listing_take_words(&comment);
}

static bool has_heading(struct span text)
{
    for (const char *at = text.start; (at = span_find(span_between(at, span_end(text)), CODE_HEADING)); at++)
        if (at == text.start || at[-1] == '\n' || at[-1] == '\r')
            return true;
    return false;
}

static bool is_excerpt(struct span text)
{
    unsigned count = 0;
    for (struct span line, code; count < EXCERPT_LINES && span_next_line(&text, &line);) {
        struct listed_words words = words_of(line, &code);
        if (code.length && !is_label(code) && words.count == 0)
            return false;
        count += code.length && words.count;
    }
    return count > 0;
}

bool aco_listing_recognises(struct span text)
{
    return is_excerpt(text) || has_heading(text);
}

static bool ends_code(struct span line)
{
    struct span text;
    return line.length && !g_ascii_isspace(*line.start) && words_of(line, &text).count == 0 && text.length &&
           !is_label(text) && !looks_like_instruction(text);
}

/* The dump does not give the wave size, but it spells lane masks out. */
static bool shader_is_wave64(const struct aco *aco, struct span rest)
{
    for (struct span line, text; span_next_line(&rest, &line) && !ends_code(line);) {
        struct parse_error error = {0};
        const struct instruction *instruction =
            words_of(line, &text).count ? parser_instruction(aco->listing.parser, text, &error) : NULL;
        g_free(error.message);
        if (instruction && instruction->mask_width)
            return instruction->mask_width == 2;
    }
    return reading_assumes_wave64(aco->listing.reading, aco->listing.program->target);
}

static void begin_shader(struct aco *aco)
{
    struct listing *listing = &aco->listing;
    listing_link(listing);
    bool has_title = aco->title.length && span_find(aco->title, "Shader");
    char *title = has_title
                      ? g_strndup(aco->title.start, aco->title.length - (span_end(aco->title)[-1] == ':'))
                      : g_strdup("shader");
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(aco->shader_counts, title)) + 1;
    g_autofree char *name = count > 1 ? g_strdup_printf("%s %u", title, count) : g_strdup(title);
    g_hash_table_insert(aco->shader_counts, title, GUINT_TO_POINTER(count));
    struct span kept = span_of(arena_strdup(&listing->program->arena, name));
    layout_add_landmark(&listing->layout, (struct landmark){LANDMARK_FUNCTION, kept});
    aco->in_code = aco->is_trusted = true;
    aco->wave64 = shader_is_wave64(aco, listing->rest);
    aco->title = span_of("");
}

static void repeat_last(struct aco *aco, struct span line)
{
    struct program *program = aco->listing.program;
    g_autofree char *note = g_strndup(line.start, line.length);
    uint64_t count = g_ascii_strtoull(note + strlen(REPEAT_NOTE), NULL, 10);
    if (count > REPEAT_LIMIT || program->statement_count == 0) {
        listing_report(&aco->listing,
                       &(struct parse_error){line, g_strdup("this cannot be repeated so often")});
        return;
    }
    const struct instruction *instruction = program->statements[program->statement_count - 1].instruction;
    if (action_transfers_control(instruction->opcode->action))
        aco->listing.address += count * aco->last_size;
    else
        while (count--)
            listing_add_statement(&aco->listing, instruction, aco->last_size, span_of(""), 0);
}

/* What the words mean, given what the text says they are, which is NULL if it was not understood. */
static const struct instruction *decode(struct aco *aco, const struct listed_words *words,
                                        const struct instruction *listed)
{
    struct decoded_words decoded =
        *decoder_decode(aco->decoder, (const uint8_t *)words->little_endian, aco->last_size, aco->wave64);
    const struct instruction *instruction = decoded.instruction;
    if (decoded.size && listed && listed->opcode != instruction->opcode) {
        char *message =
            g_strdup_printf("on %s these words are %s, not %s", aco->listing.program->target->name,
                            instruction->opcode->name, listed->opcode->name);
        listing_report(&aco->listing, &(struct parse_error){instruction_text(listed), message});
    } else if (decoded.size && decoded.size != aco->last_size) {
        instruction = parser_unknown(aco->listing.parser, "the words on this line are not one instruction");
    }
    return instruction;
}

static void read_instruction(struct aco *aco, struct span text, const struct listed_words *words)
{
    struct listing *listing = &aco->listing;
    struct parse_error error = {0};
    struct span label;
    const struct instruction *listed = parser_labelled_instruction(listing->parser, text, &label, &error);
    if (!listed && words->count == 0) {
        listing_report(listing, &error);
        return;
    }
    g_free(error.message);
    aco->last_size = words->count ? words->count * WORD_SIZE : listed->size;
    const struct instruction *instruction = words->count ? decode(aco, words, listed) : listed;
    /* With no registers there is nothing to understate, and a wait that was edited counts as written. */
    if (listed && listed->opcode->unit == UNIT_CONTROL)
        instruction = listed;
    bool is_numbered = action_has_target(instruction->opcode->action) && label.length == 0;
    listing_add_statement(listing, instruction, aco->last_size, label,
                          is_numbered ? instruction->operands[instruction->explicit_count - 1].integer : 0);
    aco->is_trusted = instruction->opcode->action != ACTION_UNKNOWN;
}

static void read_line(struct aco *aco, struct span line)
{
    struct span text;
    struct listed_words words = words_of(line, &text);
    if (span_starts_with(line, CODE_HEADING)) {
        begin_shader(aco);
    } else if (!aco->in_code || ends_code(line)) {
        /* A driver's message may land in the middle of the code, which then goes on. */
        aco->in_code = words.count && text.length && aco->listing.program->statement_count;
        if (aco->in_code)
            read_instruction(aco, text, &words);
        else if (text.length)
            aco->title = text;
    } else if (is_label(text)) {
        listing_add_label(&aco->listing, LANDMARK_LABEL, (struct span){text.start, text.length - 1});
        aco->is_trusted = true;
    } else if (aco->is_trusted && span_starts_with(text, REPEAT_NOTE)) {
        repeat_last(aco, text);
    } else if (aco->is_trusted && text.length) {
        read_instruction(aco, text, &words);
    } else {
        aco->listing.address += words.count * WORD_SIZE;
    }
    if (aco->in_code)
        listing_read_remark(&aco->listing);
}

struct program *aco_listing_read(const struct reading *reading, GBytes *text)
{
    struct program *program = reading_new_program(reading, NULL);
    struct word_decoder *decoder = decoder_new(reading, program);
    bool is_read = false;
    if (decoder) {
        g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        struct aco aco = {listing_begin(reading, program, decoder_parser(decoder), text), decoder, counts};
        if (is_excerpt(text_of(text)))
            begin_shader(&aco);
        while (listing_next_line(&aco.listing))
            read_line(&aco, aco.listing.line_text);
        is_read = listing_end(&aco.listing);
    }
    decoder_free(decoder);
    if (!is_read)
        g_clear_pointer(&program, program_free);
    return program;
}
