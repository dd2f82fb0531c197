#include "sim/fix/twin_value.h"

#include "isa/layout.h"

enum { TABLE_WINDOW = 4096 };

static const struct segment *segment_at(const struct program *program, uint32_t address)
{
    for (unsigned i = 0; i < program->segments->len; i++) {
        const struct segment *segment = &g_array_index(program->segments, struct segment, i);
        if (address - segment->address < segment->size)
            return segment;
    }
    return NULL;
}

static bool holds_code(const struct program *program, const struct segment *segment)
{
    uint32_t first = program->statements[0].address,
             end = address_of_statement(program, program->statement_count);
    return segment->address < end && first < segment->address + segment->size;
}

/* The data among the code from `address` up to the next instruction, without the padding at its end. */
static struct span table_at(const struct program *program, uint32_t address)
{
    const struct segment *segment = segment_at(program, address);
    struct span bytes = segment && segment->bytes ? text_of(segment->bytes) : span_of("");
    size_t start = segment ? MIN(address - segment->address, bytes.length) : 0, end = start;
    while (end < MIN(bytes.length, start + TABLE_WINDOW) &&
           program_statement_at(program, segment->address + end) == NO_STATEMENT)
        end++;
    for (uint32_t word; end >= start + CODE_WORD && memcpy(&word, bytes.start + end - CODE_WORD, CODE_WORD) &&
                        word && word_is_padding(word);)
        end -= CODE_WORD;
    return (struct span){bytes.start + start, end - start};
}

static bool has_moved_up_to(const struct revision *revision, uint32_t statement)
{
    return revision->own[statement] != statement;
}

/* An address that is no instruction's. */
static bool leads_to_same_data(const struct revision *revision, struct twin_value value)
{
    const struct program *before = revision->before, *after = revision->after;
    const struct segment *old = segment_at(before, value.before), *now = segment_at(after, value.after);
    if (old && now && !holds_code(before, old))
        return old - (const struct segment *)before->segments->data ==
                   now - (const struct segment *)after->segments->data &&
               value.before - old->address == value.after - now->address;
    if (old) {
        struct span table = table_at(before, value.before);
        return table.length && span_equal(table, table_at(after, value.after));
    }
    return value.before == value.after && (value.is_by_label || value.before >= EXTERNAL_ADDRESS);
}

/* A compiler may fold an index into an address, which then lies a little before its table. */
static bool moves_with_data_after_it(const struct revision *revision, struct twin_value value)
{
    const GArray *before = revision->before->segments, *after = revision->after->segments;
    for (unsigned i = 0; i < MIN(before->len, after->len); i++) {
        const struct segment *old = &g_array_index(before, struct segment, i);
        if (!holds_code(revision->before, old) && old->address - value.before <= TABLE_WINDOW &&
            old->address - value.before == g_array_index(after, struct segment, i).address - value.after)
            return true;
    }
    return false;
}

bool leads_to_same(const struct revision *revision, struct twin_value value, bool is_jump)
{
    if (!revision->before->expanded && value.kind == TWIN_ADDRESS && !value.is_by_label)
        return false;
    uint32_t old = program_statement_at(revision->before, value.before),
             now = program_statement_at(revision->after, value.after);
    bool is_named = old != NO_STATEMENT && program_label_at(revision->before, old);
    if (value.is_by_label && !is_named && moves_with_data_after_it(revision, value))
        return true;
    if (old == NO_STATEMENT)
        return leads_to_same_data(revision, value);
    return now != NO_STATEMENT && (is_jump || value.is_by_label ? revision_lands_right(revision, old, now)
                                                                : now == revision->own[old]);
}

bool survives_any_offset(const struct revision *revision, struct twin_value value)
{
    uint32_t statement = program_statement_at(revision->before, value.before);
    if (statement == NO_STATEMENT)
        return leads_to_same(revision, value, false);
    const struct function *function = program_function_at(revision->before, statement);
    return revision->own[function->end] - revision->entry[function->first] ==
               function->end - function->first &&
           (value.kind == TWIN_ADDRESS ? leads_to_same(revision, value, false)
                                       : !has_moved_up_to(revision, revision->before->statement_count));
}

bool reads_the_same(const struct revision *revision, struct twin_value value, bool is_exact)
{
    const struct program *before = revision->before;
    uint32_t first = program_statement_at(before, value.before), last = first;
    if (first == NO_STATEMENT || !statement_may_be_data(before, first))
        return is_exact ? leads_to_same(revision, value, false) : survives_any_offset(revision, value);
    while (last + 1 < before->statement_count && statement_may_be_data(before, last + 1))
        last++;
    return program_statement_at(revision->after, value.after) == revision->own[first] &&
           revision->own[last] - revision->own[first] == last - first;
}
