/* Directives that lay down data. */
#include "isa/text/reader_state.h"

#include "base/bytes.h"
#include "base/sorted.h"

enum { LONGEST_STORED_GAP = 4096, LARGEST_PATTERN_FILL = 1 << 26 };

static struct data_run *last_run(struct data_area *data)
{
    return data->runs->len ? &g_array_index(data->runs, struct data_run, data->runs->len - 1) : NULL;
}

void data_append(struct data_area *data, const void *bytes, uint32_t size)
{
    static const uint8_t zeros[LONGEST_STORED_GAP];
    struct data_run *run = last_run(data);
    if (!run || data->size - run->offset - run->bytes->len > LONGEST_STORED_GAP) {
        struct data_run next = {data->size, g_byte_array_new()};
        g_array_append_val(data->runs, next);
        run = last_run(data);
    }
    g_byte_array_append(run->bytes, zeros, data->size - run->offset - run->bytes->len);
    g_byte_array_append(run->bytes, bytes, size);
    data->size += size;
}

void data_patch(struct data_area *data, uint32_t place, uint32_t size, uint64_t value)
{
    uint32_t index = COUNT_UP_TO(data->runs->data, data->runs->len, struct data_run, offset, place) - 1;
    struct data_run *run = &g_array_index(data->runs, struct data_run, index);
    little_endian_store(run->bytes->data + (place - run->offset), size, value);
}

/* Whether the directive's bytes belong in the data area. Among instructions they may be instructions. */
static bool takes_data(struct text_reader *reader, struct cursor *cursor)
{
    reader->last_data_label = NULL;
    if (reader->section.kind == SECTION_CODE)
        reader_needs_assembler(reader, reader->line, "data among the instructions");
    if (reader->section.kind != SECTION_DATA)
        cursor->at = cursor->end;
    return reader->section.kind == SECTION_DATA;
}

static bool has_room(struct text_reader *reader, struct cursor *cursor, int64_t size)
{
    return size <= (int64_t)DATA_LIMIT - reader->data.size ||
           cursor_fail(cursor, (struct span){0}, "a file may define at most 1 GiB of data");
}

static void append_integer(struct text_reader *reader, uint64_t value, unsigned size)
{
    value = GUINT64_TO_LE(value);
    data_append(&reader->data, &value, size);
}

bool data_read_integers(struct text_reader *reader, struct cursor *cursor, int size)
{
    if (!takes_data(reader, cursor))
        return true;
    do {
        struct expression_value value;
        if (!expression_parse(cursor, reader_symbols(reader), &value) || !has_room(reader, cursor, size))
            return false;
        struct data_fixup fixup = {reader->data.size, size, reader->line, value.formula};
        if (value.formula)
            g_array_append_val(reader->data.fixups, fixup);
        append_integer(reader, value.constant, size);
    } while (cursor_accept(cursor, ','));
    return true;
}

bool data_read_floats(struct text_reader *reader, struct cursor *cursor, int size)
{
    if (!takes_data(reader, cursor))
        return true;
    g_autofree char *text = g_strndup(cursor->at, cursor->end - cursor->at);
    const char *base = cursor->at;
    do {
        char *start = text + (cursor->at - base), *stop;
        double wide = g_ascii_strtod(start, &stop);
        float narrow = (float)wide;
        if (stop == start)
            return cursor_fail_expecting(cursor, "a number");
        data_append(&reader->data, size == sizeof wide ? (void *)&wide : (void *)&narrow, size);
        cursor->at = base + (stop - text);
    } while (cursor_accept(cursor, ','));
    return true;
}

/* The byte at the front of a string's text, which it then drops. */
static uint8_t take_string_byte(struct span *text)
{
    static const char escapes[] = "b\bf\fn\nr\rt\t";
    const char *at = text->start, *end = span_end(*text);
    uint8_t byte = *at++;
    if (byte == '\\' && at < end) {
        byte = *at++;
        if (byte >= '0' && byte <= '7') {
            byte -= '0';
            for (int digits = 1; digits < 3 && at < end && *at >= '0' && *at <= '7'; digits++)
                byte = byte * 8 + (*at++ - '0');
        } else if (byte == 'x') {
            for (byte = 0; at < end && g_ascii_isxdigit(*at);)
                byte = byte * 16 + g_ascii_xdigit_value(*at++);
        } else if (g_ascii_islower(byte) && strchr(escapes, byte)) {
            byte = strchr(escapes, byte)[1];
        }
    }
    *text = span_between(at, end);
    return byte;
}

bool data_read_strings(struct text_reader *reader, struct cursor *cursor, int terminated)
{
    if (!takes_data(reader, cursor))
        return true;
    do {
        if (cursor_peek(cursor) != '"')
            return cursor_fail_expecting(cursor, "a string");
        for (struct span text = cursor_name(cursor); text.length;)
            append_integer(reader, take_string_byte(&text), 1);
        if (terminated)
            append_integer(reader, 0, 1);
    } while (cursor_accept(cursor, ','));
    return true;
}

static bool optional_argument(struct text_reader *reader, struct cursor *cursor, int64_t least, int64_t most,
                              int64_t *value)
{
    return !cursor_accept(cursor, ',') ||
           expression_constant(cursor, reader_symbols(reader), least, most, value);
}

bool data_read_fill(struct text_reader *reader, struct cursor *cursor, int has_size)
{
    int64_t count, size = 1, value = 0;
    if (!expression_constant(cursor, reader_symbols(reader), 0, DATA_LIMIT, &count) ||
        (has_size && !optional_argument(reader, cursor, 0, 8, &size)) ||
        !optional_argument(reader, cursor, INT64_MIN, INT64_MAX, &value))
        return false;
    bool is_padding = reader->section.kind == SECTION_CODE && size == 4 &&
                      (value == WORD_S_CODE_END || value == WORD_S_NOP);
    reader->address += is_padding && count < KERNEL_ALIGNMENT ? count * size : 0;
    if (is_padding || !takes_data(reader, cursor))
        return true;
    if (!has_room(reader, cursor, count * size))
        return false;
    if (value == 0 || size == 0) {
        reader->data.size += count * size;
        return true;
    }
    if (reader->data.size + count * size > LARGEST_PATTERN_FILL)
        return cursor_fail(cursor, (struct span){0},
                           "a pattern may fill only the first 64 MiB of a file's data");
    while (count-- > 0)
        append_integer(reader, value, size);
    return true;
}

static void align_data(struct text_reader *reader, int64_t alignment)
{
    reader->data.size += (alignment - reader->data.size % alignment) % alignment;
}

bool data_read_alignment(struct text_reader *reader, struct cursor *cursor, int is_exponent)
{
    int64_t amount;
    if (!expression_constant(cursor, reader_symbols(reader), 0, is_exponent ? 24 : 1 << 24, &amount))
        return false;
    cursor->at = cursor->end;
    amount = is_exponent ? 1 << amount : MAX(amount, 1);
    if (reader->section.kind == SECTION_DATA)
        align_data(reader, amount);
    else if (reader->section.kind == SECTION_CODE && amount >= KERNEL_ALIGNMENT)
        reader->address += -reader->address % KERNEL_ALIGNMENT;
    return has_room(reader, cursor, 0);
}

bool data_read_common(struct text_reader *reader, struct cursor *cursor, G_GNUC_UNUSED int unused)
{
    struct symbol *symbol = symbols_get(reader_symbols(reader), cursor_name(cursor));
    int64_t size = 0, alignment = 16;
    if (!optional_argument(reader, cursor, 0, DATA_LIMIT, &size) ||
        !optional_argument(reader, cursor, 1, 1 << 24, &alignment))
        return false;
    align_data(reader, alignment);
    if (!has_room(reader, cursor, size))
        return false;
    symbol->kind = SYMBOL_DATA;
    symbol->value = reader->data.size;
    reader->data.size += size;
    g_ptr_array_add(reader->data_labels, symbol);
    return true;
}
