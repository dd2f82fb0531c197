#include "sim/launch_file/array.h"

#include "base/bytes.h"
#include "base/search.h"
#include "sim/exec/number.h"

#include <inttypes.h>
#include <math.h>

#define NPY_MAGIC "\x93NUMPY"

enum { NPY_VERSION_AT = 6, NPY_LENGTH_AT = 8, NPY_ALIGNMENT = 64 };

/* A NumPy type is read as the first row that has it. */
static const struct element_type {
    enum type type;
    const char *in_numpy;
    const char *format; /* Of a float. */
} element_types[] = {
    {U8, "u1"},          {U16, "u2"},         {U32, "u4"},          {U64, "u8"},
    {I8, "i1"},          {I16, "i2"},         {I32, "i4"},          {I64, "i8"},
    {F16, "f2", "%.5g"}, {F32, "f4", "%.9g"}, {F64, "f8", "%.17g"}, {BF16, "u2", "%.4g"},
};

static const struct element_type *row_of(enum type type)
{
    const struct element_type *row = element_types;
    while (row->type != type)
        row++;
    return row;
}

enum type element_type_named(struct span name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(element_types); i++)
        if (span_is(name, type_formats[element_types[i].type].name))
            return element_types[i].type;
    return NO_TYPE;
}

bool element_parse(const char *text, enum type type, uint64_t *bits)
{
    if (type_is_float(type)) {
        char *end;
        *bits = number_encode(type, g_ascii_strtod(text, &end));
        return end != text && *end == '\0';
    }
    uint64_t most = low_bits(type_bits(type) - type_formats[type].is_signed);
    bool is_negative = type_formats[type].is_signed && *text == '-';
    if (!span_number(span_of(text + is_negative), most + is_negative, bits))
        return false;
    *bits = is_negative ? -*bits : *bits;
    return true;
}

double element_to_real(enum type type, uint64_t bits)
{
    return type == U64 ? (double)bits : number_decode(type, type_extend(type, bits));
}

uint64_t element_from_real(enum type type, double real)
{
    if (type_is_float(type) || type_bits(type) < 64)
        return number_encode(type, type_is_float(type) ? real : floor(real));
    if (type == U64)
        return real >= 0x1p64 ? UINT64_MAX : real >= 0 ? (uint64_t)real : 0;
    return real >= 0x1p63 ? INT64_MAX : real >= -0x1p63 ? (int64_t)floor(real) : INT64_MIN;
}

void element_append(GString *out, enum type type, uint64_t bits)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    if (type_is_float(type))
        g_string_append(out,
                        g_ascii_formatd(text, sizeof text, row_of(type)->format, number_decode(type, bits)));
    else if (type_formats[type].is_signed)
        g_string_append_printf(out, "%" PRId64, (int64_t)type_extend(type, bits));
    else
        g_string_append_printf(out, "%" PRIu64, bits);
}

static uint64_t saturating_product(uint64_t a, uint64_t b)
{
    return __builtin_mul_overflow(a, b, &a) ? UINT64_MAX : a;
}

uint64_t array_count(const struct number_array *array)
{
    uint64_t count = 1;
    for (unsigned i = 0; i < array->dimensions; i++)
        count = saturating_product(count, array->shape[i]);
    return count;
}

uint64_t array_size(const struct number_array *array)
{
    return saturating_product(array_count(array), type_bits(array->type) / 8);
}

uint64_t array_element(const struct number_array *array, uint64_t index)
{
    unsigned size = type_bits(array->type) / 8;
    return array->bytes ? little_endian(text_of(array->bytes).start + index * size, size) : 0;
}

bool npy_recognises(GBytes *file)
{
    return has_magic(text_of(file), NPY_MAGIC);
}

static bool read_shape(const char *text, struct number_array *array)
{
    g_auto(GStrv) sides = g_strsplit(text, ",", -1);
    array->dimensions = 0;
    for (char **side = sides; *side; side++) {
        if (!*g_strstrip(*side))
            continue;
        if (array->dimensions == MAX_DIMENSIONS ||
            !span_number(span_of(*side), UINT64_MAX, &array->shape[array->dimensions]))
            return false;
        array->dimensions++;
    }
    return true;
}

const char *npy_read(GBytes *file, struct number_array *array)
{
    struct span bytes = text_of(file);
    size_t length_size = bytes.length > NPY_VERSION_AT && bytes.start[NPY_VERSION_AT] == 1 ? 2 : 4;
    size_t header_at = NPY_LENGTH_AT + length_size;
    size_t length = bytes.length < header_at ? 0 : little_endian(bytes.start + NPY_LENGTH_AT, length_size);
    if (!range_fits(header_at, length, bytes.length))
        return "it is cut short";
    struct span header = {bytes.start + header_at, length};
    g_autofree char *type = span_search(header, "'descr': *'[<|]([a-z][0-9])'");
    g_autofree char *shape = span_search(header, "'shape': *\\(([^)]*)\\)");
    g_autofree char *by_columns = span_search(header, "'fortran_order': *(True)");
    array->type = g_strcmp0(type, "b1") == 0 ? U8 : NO_TYPE;
    for (size_t i = 0; i < G_N_ELEMENTS(element_types) && !array->type; i++)
        array->type = g_strcmp0(type, element_types[i].in_numpy) == 0 ? element_types[i].type : NO_TYPE;
    if (!array->type || !shape || !read_shape(shape, array))
        return "it must hold little-endian integers or floats, in at most 8 dimensions";
    if (by_columns)
        return "it is in Fortran's order; save numpy.ascontiguousarray() of it";
    if (array_size(array) != bytes.length - header_at - length)
        return "its length is not that of its shape";
    array->bytes = g_bytes_new_from_bytes(file, header_at + length, array_size(array));
    return NULL;
}

void npy_write_header(const struct number_array *array, FILE *stream)
{
    enum { HEADER_AT = NPY_LENGTH_AT + 2 };
    g_autoptr(GString) header = g_string_new(NULL);
    g_string_printf(header, "{'descr': '<%s', 'fortran_order': False, 'shape': (",
                    row_of(array->type)->in_numpy);
    for (unsigned i = 0; i < array->dimensions; i++)
        g_string_append_printf(header, "%" PRIu64 ",", array->shape[i]);
    g_string_append(header, ")}");
    int length = (int)((HEADER_AT + header->len) / NPY_ALIGNMENT + 1) * NPY_ALIGNMENT - HEADER_AT;
    fprintf(stream, NPY_MAGIC "%c%c%c%c%-*s\n", 1, 0, length & UINT8_MAX, length >> 8, length - 1,
            header->str);
}
