#include "isa/listing/objdump_listing.h"

#include "isa/listing/listing.h"
#include "isa/text/comments.h"
#include "isa/text/named_target.h"

enum { FEWEST_ADDRESS_DIGITS = 8, MOST_ADDRESS_DIGITS = 16 };

#define SECTION_HEADING "Disassembly of section "
#define FORMAT_HEADING "file format elf"

enum place {
    IN_PREAMBLE, /* Tables and such, before any code. */
    IN_CODE,
    IN_DATA_SECTION,
    IN_FOREIGN_FILE,
    IN_UNTRUSTED_CODE, /* After a word that was not decoded, objdump may go on in the middle of an
                          instruction. */
};

struct objdump {
    struct listing listing;
    enum place place;
    uint64_t shift;       /* Added to addresses, which start again in each section of an unlinked file. */
    bool has_address;     /* One has been seen in this section. */
    bool is_flowing;      /* The next line is executed, or has a label. */
    bool awaits_distance; /* s_getpc has not yet been followed by the addition of a literal. */
};

static bool take_address(struct span *text, uint64_t *address)
{
    size_t digits = listing_read_hexadecimal(*text, address);
    if (digits < FEWEST_ADDRESS_DIGITS || digits > MOST_ADDRESS_DIGITS)
        return false;
    *text = span_trim(span_between(text->start + digits, span_end(*text)));
    return true;
}

/* The name in "<name>:", or nothing. */
static struct span symbol_in(struct span text)
{
    bool is_symbol =
        text.length > strlen("<>:") && *text.start == '<' && memcmp(span_end(text) - 2, ">:", 2) == 0;
    return is_symbol ? span_between(text.start + 1, span_end(text) - 2) : span_of("");
}

static bool ends_in_comment(struct span text)
{
    bool in_comment = false;
    for (struct span line; span_next_line(&text, &line);)
        line_split(line, &in_comment);
    return in_comment;
}

bool objdump_listing_recognises(struct span text)
{
    struct span rest = text;
    for (const char *at; (at = memchr(rest.start, '>', rest.length));) {
        if (at + 1 == span_end(rest) || at[1] != ':' ||
            (at + 2 < span_end(rest) && !g_ascii_isspace(at[2]))) {
            rest = span_between(at + 1, span_end(rest));
            continue;
        }
        struct span line = span_line_around(text, at);
        const char *start = line.start;
        rest = span_between(span_end(line), span_end(text));
        uint64_t address;
        line = span_trim(line);
        take_address(&line, &address);
        if (symbol_in(line).length) /* Assembly may quote a listing. */
            return !ends_in_comment(span_between(text.start, start));
    }
    return false;
}

static void move_to(struct objdump *objdump, uint64_t listed)
{
    struct listing *listing = &objdump->listing;
    uint64_t address = listed + objdump->shift;
    /* A listing of a loaded kernel has addresses of 48 bits. */
    if (address < listing->address || (!objdump->has_address && address >= EXTERNAL_ADDRESS / 2)) {
        /* Within a section, only a line that was copied or moved goes backwards. */
        if (objdump->has_address)
            return;
        address = (listing->address / KERNEL_ALIGNMENT + 1) * KERNEL_ALIGNMENT + listed % KERNEL_ALIGNMENT;
        objdump->shift = address - listed;
    }
    if (objdump->place == IN_CODE && objdump->has_address)
        layout_add_gap(&listing->layout, listing->address, address);
    else if (objdump->place == IN_UNTRUSTED_CODE)
        layout_add_untrusted(&listing->layout, listing->address, address);
    listing->address = MIN(address, EXTERNAL_ADDRESS);
    objdump->has_address = true;
}

static void read_symbol(struct objdump *objdump, struct span name, bool is_listed)
{
    /* TensileLite's labels, those of --symbolize-operands, and the assembler's own never start functions. */
    bool is_label = span_starts_with(name, "label_") || span_starts_with(name, ".L") ||
                    (name.length > 1 && name.start[0] == 'L' && g_ascii_isdigit(name.start[1]));
    bool may_be_entry = is_listed && objdump->listing.address % KERNEL_ALIGNMENT == 0;
    /* objdump shows one symbol for an address, and TensileLite's kernels share theirs with this label. */
    enum landmark_kind kind = may_be_entry && span_is(name, "label_ASM_Start") ? LANDMARK_FUNCTION
                              : is_label                                       ? LANDMARK_LABEL
                                                                               : LANDMARK_SYMBOL;
    listing_add_label(&objdump->listing, kind, name);
    objdump->place = IN_CODE;
    objdump->is_flowing = true;
}

/* In an unlinked file, the distance from s_getpc to a symbol is listed as zero. It leads out of the listing.
 */
static const struct instruction *with_external_distance(struct objdump *objdump,
                                                        const struct instruction *instruction,
                                                        const struct listed_words *words)
{
    bool adds_literal = words->count > 1 && g_str_has_prefix(instruction->opcode->name, "s_add_");
    bool is_distance = objdump->awaits_distance && adds_literal;
    objdump->awaits_distance =
        instruction->opcode->action == ACTION_GET_PC || (objdump->awaits_distance && !adds_literal);
    if (!is_distance || words->little_endian[1] != 0)
        return instruction;
    struct listing *listing = &objdump->listing;
    const char *comma = memrchr(instruction->text, ',', instruction->text_length);
    g_autofree char *text =
        g_strdup_printf("%.*s, 0x%x", comma ? (int)(comma - instruction->text) : 0, instruction->text,
                        (uint32_t)(EXTERNAL_ADDRESS - listing->address + 12));
    struct parse_error error = {0};
    const struct instruction *changed =
        parser_instruction(listing->parser, span_of(arena_strdup(&listing->program->arena, text)), &error);
    g_free(error.message);
    return changed ? changed : instruction;
}

static void read_unknown(struct objdump *objdump, const char *description)
{
    struct listing *listing = &objdump->listing;
    listing_add_statement(listing, parser_unknown(listing->parser, description), sizeof(uint32_t),
                          span_of(""), 0);
    objdump->place = IN_UNTRUSTED_CODE;
}

static void read_instruction(struct objdump *objdump, struct span text, const struct listed_words *words)
{
    struct listing *listing = &objdump->listing;
    uint32_t word = GUINT32_FROM_LE(words->little_endian[0]);
    if (words->count == 1 && word_is_padding(word) && (!objdump->is_flowing || word == WORD_S_CODE_END))
        return;
    struct parse_error error;
    struct span label;
    const struct instruction *instruction =
        parser_labelled_instruction(listing->parser, text, &label, &error);
    if (!instruction && span_find(text, "/*")) { /* How LLVM marks an operand that is not valid. */
        g_free(error.message);
        read_unknown(objdump, "llvm-objdump marks this instruction as not valid");
    } else if (!instruction) {
        listing_report(listing, &error);
    } else {
        if (action_has_target(instruction->opcode->action) && label.length == 0)
            word = instruction->operands[instruction->explicit_count - 1].integer;
        listing_add_statement(listing, with_external_distance(objdump, instruction, words),
                              words->count * sizeof word, label, word);
        objdump->is_flowing = instruction_falls_through(instruction);
    }
}

/* Any other directive, such as a `.text` that the listing was pasted under, says nothing of the code. */
static void read_directive(struct objdump *objdump, struct span text)
{
    static const char *const data[] = {".long", ".byte", ".short", ".int", ".quad", NULL};
    static const char *const expanding[] = {".macro", ".if", ".rep", ".irp", ".inc", NULL};
    if (span_starts_with_any(text, data))
        read_unknown(objdump, "llvm-objdump could not decode this word");
    else if (span_starts_with_any(text, expanding))
        listing_report(&objdump->listing,
                       &(struct parse_error){text, g_strdup("a listing cannot have macros or conditions")});
}

/* "; kernel.cl:12", from --line-numbers. */
static void read_origin(struct listing *listing, struct span comment)
{
    struct span path = span_trim(span_between(comment.start + 1, span_end(comment)));
    uint32_t line;
    if (!span_take_last_number(&path, &line) || !span_find(path, "."))
        return;
    struct origin origin = {arena_string(&listing->program->arena, path.start, path.length), line};
    listing->origin = line ? program_add_origin(listing->program, origin) : 0;
}

/* "text // ADDRESS: WORDS", or a line that somebody added. */
static void read_code_line(struct objdump *objdump, struct span line)
{
    const char *slashes = span_find(line, "//"), *semicolon = memchr(line.start, ';', line.length);
    struct span comment = span_trim(span_between(slashes ? slashes + 2 : span_end(line), span_end(line)));
    const char *end = semicolon && (!slashes || semicolon < slashes) ? semicolon
                      : slashes                                      ? slashes
                                                                     : span_end(line);
    struct span text = span_trim(span_between(line.start, end));
    uint64_t address;
    struct listed_words words = {0};
    if (text.length && take_address(&comment, &address) && span_starts_with(comment, ":")) {
        objdump->place = objdump->place == IN_PREAMBLE ? IN_CODE : objdump->place;
        move_to(objdump, address);
        comment = span_between(comment.start + 1, span_end(comment));
        words = listing_take_words(&comment);
    }
    if (objdump->place != IN_CODE)
        return;
    if (semicolon == line.start)
        read_origin(&objdump->listing, line);
    else if (text.length > 1 && span_end(text)[-1] == ':')
        read_symbol(objdump, (struct span){text.start, text.length - 1}, false);
    else if (span_starts_with(text, "."))
        read_directive(objdump, text);
    else if (text.length && *text.start != '#' && !span_find(text, "R_AMDGPU_"))
        read_instruction(objdump, text, &words);
}

/* -D lists data as if it were code. */
static bool is_data_section(struct span name)
{
    static const char *const prefixes[] = {".rodata", ".data",   ".bss", ".note", ".dyn",     ".debug",
                                           ".got",    ".hash",   ".gnu", ".sym",  ".strtab",  ".shstrtab",
                                           ".rel",    ".amdgpu", ".eh_", ".llvm", ".comment", NULL};
    return span_starts_with_any(name, prefixes);
}

static void read_target(struct listing *listing, struct span line)
{
    struct span name = assembly_next_target(&line);
    const struct target *target = name.start ? target_find(name) : listing->program->target;
    if (target == listing->program->target) {
        listing->program->xnack = name.start ? target_xnack(name) : XNACK_UNSTATED;
        return;
    }
    char *message = target ? g_strdup_printf("this listing is already for %s; list each target's code apart",
                                             listing->program->target->name)
                           : target_complaint(name);
    listing->program->target_assumed = false;
    listing_report(listing, &(struct parse_error){name, message});
    listing->rest.length = 0;
}

static void read_line(struct objdump *objdump, struct span line)
{
    if (span_find(line, FORMAT_HEADING)) {
        objdump->place = span_find(line, "elf64-amdgpu") ? IN_PREAMBLE : IN_FOREIGN_FILE;
    } else if (span_starts_with(line, ".amdgcn_target")) {
        read_target(&objdump->listing, line);
    } else if (objdump->place != IN_FOREIGN_FILE && span_starts_with(line, SECTION_HEADING)) {
        bool is_data = is_data_section(span_between(line.start + strlen(SECTION_HEADING), span_end(line)));
        objdump->place = is_data ? IN_DATA_SECTION : IN_CODE;
        objdump->has_address = false;
        objdump->listing.origin = 0;
    } else if (objdump->place != IN_FOREIGN_FILE && objdump->place != IN_DATA_SECTION) {
        uint64_t address;
        struct span rest = line;
        bool is_listed = take_address(&rest, &address);
        if (symbol_in(rest).length && is_listed)
            move_to(objdump, address);
        if (symbol_in(rest).length)
            read_symbol(objdump, symbol_in(rest), is_listed);
        else
            read_code_line(objdump, line);
        listing_read_remark(&objdump->listing);
    }
}

struct program *objdump_listing_read(const struct reading *reading, GBytes *text)
{
    struct program *program = reading_new_program(reading, assembly_named_target(text_of(text)));
    struct parser *parser = parser_new(program);
    parser_set_long_way(parser, reading->options->takes_long_way);
    struct objdump objdump = {listing_begin(reading, program, parser, text), .is_flowing = true};
    while (listing_next_line(&objdump.listing))
        read_line(&objdump, span_trim(objdump.listing.line_text));
    layout_add_gap(&objdump.listing.layout, objdump.listing.address, objdump.listing.address + 1);
    if (!listing_end(&objdump.listing))
        g_clear_pointer(&program, program_free);
    parser_free(parser);
    return program;
}
