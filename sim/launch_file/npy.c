#include "sim/launch_file/npy.h"

#include "base/bytes.h"
#include "base/search.h"

#include <inttypes.h>

#define NPY_MAGIC "\x93NUMPY"

enum { NPY_VERSION_AT = 6, NPY_LENGTH_AT = 8, NPY_ALIGNMENT = 64 };

static const char *const numpy_types[] = {[U8] = "u1",  [U16] = "u2", [U32] = "u4", [U64] = "u8",
                                          [I8] = "i1",  [I16] = "i2", [I32] = "i4", [I64] = "i8",
                                          [F16] = "f2", [F32] = "f4", [F64] = "f8"};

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
    for (size_t i = 0; type && i < G_N_ELEMENTS(numpy_types) && !array->type; i++)
        array->type = g_strcmp0(type, numpy_types[i]) == 0 ? i : NO_TYPE;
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
                    numpy_types[array->type == BF16 ? U16 : array->type]);
    for (unsigned i = 0; i < array->dimensions; i++)
        g_string_append_printf(header, "%" PRIu64 ",", array->shape[i]);
    g_string_append(header, ")}");
    int length = (int)((HEADER_AT + header->len) / NPY_ALIGNMENT + 1) * NPY_ALIGNMENT - HEADER_AT;
    fprintf(stream, NPY_MAGIC "%c%c%c%c%-*s\n", 1, 0, length & UINT8_MAX, length >> 8, length - 1,
            header->str);
}
