#include "sim/lower/replacements.h"

#include "base/input_bytes.h"
#include "isa/parser/parser.h"

struct replacement_reader {
    const char *path;
    struct problems *problems;
    GArray *replacements;
    struct parser *parser;
    uint32_t number;
    struct span line;
    bool has_access, failed;
};

static void complain(struct replacement_reader *reader, struct span culprit, const char *message)
{
    if (!reader->failed)
        problems_add_at(reader->problems, reader->path, reader->number, reader->line, culprit, "%s", message);
    reader->failed = true;
}

static struct replacement *latest(const struct replacement_reader *reader)
{
    GArray *all = reader->replacements;
    return all->len ? &g_array_index(all, struct replacement, all->len - 1) : NULL;
}

static void end_replacement(struct replacement_reader *reader)
{
    const struct replacement *ended = latest(reader);
    if (ended && ended->query.operation != OPERATION_FENCE && !reader->has_access && !reader->failed) {
        problems_add(reader->problems, reader->path,
                     "the sequence at line %u has no access; write 'access' where it goes", ended->line);
        reader->failed = true;
    }
    reader->has_access = false;
}

static void read_head(struct replacement_reader *reader, struct span words)
{
    end_replacement(reader);
    struct replacement added = {sequence_query_any(), reader->number, g_ptr_array_new_with_free_func(g_free),
                                NOT_NAMED};
    for (struct span rest = span_trim(words); rest.length;) {
        struct span word = {rest.start, 0};
        while (word.length < rest.length && !g_ascii_isspace(word.start[word.length]))
            word.length++;
        g_autofree char *complaint = sequence_query_take(&added.query, word);
        if (complaint)
            complain(reader, word, complaint);
        rest = span_trim(span_between(span_end(word), span_end(rest)));
    }
    if (reader->replacements->len == MAX_REPLACEMENTS)
        complain(reader, words, "a file may have at most 64 sequences");
    if (added.query.operation == NOT_NAMED)
        complain(reader, words, "name an operation: load, store, rmw, cmpxchg or fence");
    if (added.query.failure_ordering != NOT_NAMED)
        complain(reader, words, "name one ordering; a cmpxchg has the stronger of its two");
    g_array_append_val(reader->replacements, added);
}

static void read_instruction(struct replacement_reader *reader, struct span text)
{
    struct replacement *replacement = latest(reader);
    bool is_access = span_is(text, "access");
    struct parse_error error = {0};
    const struct instruction *instruction =
        is_access ? NULL : parser_instruction(reader->parser, text, &error);
    if (!is_access && !instruction) {
        complain(reader, text, error.message);
        g_free(error.message);
        return;
    }
    if (instruction && action_accesses_memory(instruction->opcode->action)) {
        is_access = true;
        replacement->scope = (int)instruction_scope(instruction);
    } else if (instruction &&
               (instruction->has_result || action_transfers_control(instruction->opcode->action))) {
        complain(reader, text, "a sequence may not write a register or branch");
    }
    if (is_access && (reader->has_access || replacement->query.operation == OPERATION_FENCE))
        complain(reader, text, "a fence has no access, and any other sequence has one");
    reader->has_access |= is_access;
    g_ptr_array_add(replacement->code, is_access ? NULL : g_strndup(text.start, text.length));
}

static void clear_replacement(void *replacement)
{
    g_ptr_array_unref(((struct replacement *)replacement)->code);
}

GArray *replacements_read(const char *path, GBytes *bytes, const struct target *target,
                          struct problems *problems)
{
    g_autoptr(GBytes) decoded = text_decode(bytes);
    struct program *program = program_new(path, target);
    struct replacement_reader reader = {path, problems, g_array_new(FALSE, FALSE, sizeof(struct replacement)),
                                        parser_new(program)};
    g_array_set_clear_func(reader.replacements, clear_replacement);
    for (struct span rest = decoded ? text_of(decoded) : span_of(""); span_next_line(&rest, &reader.line);) {
        reader.number++;
        struct span text = {reader.line.start, 0};
        while (text.length < reader.line.length && !strchr("#;", text.start[text.length]))
            text.length++;
        text = span_trim(text);
        if (text.length && text.start[text.length - 1] == ':')
            read_head(&reader, (struct span){text.start, text.length - 1});
        else if (text.length && !latest(&reader))
            complain(&reader, text, "expected the name of a sequence, such as 'store release agent:'");
        else if (text.length)
            read_instruction(&reader, text);
    }
    end_replacement(&reader);
    if (!reader.failed && !latest(&reader))
        problems_add(problems, path, "there is no sequence in this file");
    if (reader.failed || !latest(&reader))
        g_clear_pointer(&reader.replacements, g_array_unref);
    parser_free(reader.parser);
    program_free(program);
    return reader.replacements;
}

static bool takes_in(int named, int sought)
{
    return named == NOT_NAMED || named == sought;
}

const struct replacement *replacement_find(const GArray *replacements, const struct sequence_query *sought)
{
    for (unsigned i = 0; replacements && i < replacements->len; i++) {
        const struct replacement *replacement = &g_array_index(replacements, struct replacement, i);
        const struct sequence_query *named = &replacement->query;
        /* Only a sequence that says so stands for an access that is not atomic. */
        bool fits_ordering = named->ordering == NOT_NAMED
                                 ? sought->ordering != ORDERING_NOT_ATOMIC || named->is_volatile
                                 : named->ordering == sought->ordering;
        if (named->operation == sought->operation && fits_ordering && takes_in(named->scope, sought->scope) &&
            takes_in(named->spaces, sought->spaces) && takes_in(named->spans_cus, sought->spans_cus) &&
            named->is_one_as <= sought->is_one_as && named->is_volatile <= sought->is_volatile &&
            named->is_nontemporal <= sought->is_nontemporal)
            return replacement;
    }
    return NULL;
}
