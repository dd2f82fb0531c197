#include "sim/launch_file/contents.h"

#include "base/bytes.h"
#include "base/input_bytes.h"
#include "sim/exec/number.h"
#include "sim/launch_file/npy.h"
#include "sim/run/launch/arguments.h"

#include <inttypes.h>
#include <math.h>

static void align(GByteArray *bytes, unsigned alignment)
{
    static const uint8_t zeros[POINTER_BYTES];
    g_byte_array_append(bytes, zeros, -bytes->len % alignment);
}

static unsigned append_number(GByteArray *bytes, uint64_t bits, unsigned size)
{
    align(bytes, size);
    g_byte_array_set_size(bytes, bytes->len + size);
    little_endian_store(bytes->data + bytes->len - size, size, bits);
    return size;
}

/* The functions from here to value_append return the alignment of what they append, or 0 after a complaint.
 */

static unsigned append_pointer(struct launch_reader *reader, const char *text, GByteArray *bytes)
{
    const char *plus = strchr(text, '+');
    uint64_t offset = 0;
    const struct named_memory *memory =
        launch_reader_memory(reader, span_trim(plus ? span_between(text, plus) : span_of(text)));
    if (memory && plus && !span_number(span_trim(span_of(plus + 1)), MAX_BUFFER_BYTES, &offset))
        return launch_reader_fail(reader, "'%s' is not an offset in bytes", plus + 1);
    return memory ? append_number(bytes, memory->address + offset, POINTER_BYTES) : 0;
}

static unsigned append_hex(struct launch_reader *reader, const char *digits, GByteArray *bytes)
{
    for (; *digits; digits += 2) {
        if (!g_ascii_isxdigit(digits[0]) || !g_ascii_isxdigit(digits[1]))
            return launch_reader_fail(reader, "hex: takes two digits for each byte");
        append_number(bytes, g_ascii_xdigit_value(digits[0]) << 4 | g_ascii_xdigit_value(digits[1]), 1);
    }
    return 1;
}

static unsigned append_scalar(struct launch_reader *reader, const char *text, GByteArray *bytes)
{
    if (*text == '&')
        return append_pointer(reader, text + 1, bytes);
    const char *colon = strchr(text, ':');
    struct span name = span_between(text, colon ? colon : text);
    if (span_is(name, "hex"))
        return append_hex(reader, colon + 1, bytes);
    enum type type = element_type_named(name);
    uint64_t bits;
    if (!type || !element_parse(colon + 1, type, &bits))
        return launch_reader_fail(reader,
                                  "'%s' is not a value, such as \"u32:7\", \"f32:0.5\" or \"&buffer\"", text);
    return append_number(bytes, bits, type_bits(type) / 8);
}

/* cJSON bounds the depth. */
static unsigned append_any(struct launch_reader *reader, const cJSON *value, GByteArray *bytes)
{
    if (cJSON_IsString(value))
        return append_scalar(reader, value->valuestring, bytes);
    if (!cJSON_IsArray(value))
        return launch_reader_fail(reader,
                                  "a value is a string such as \"u32:7\" or \"&buffer\", or a list of them");
    g_autoptr(GByteArray) structure = g_byte_array_new();
    unsigned alignment = 1;
    for (const cJSON *field = value->child; field; field = field->next) {
        unsigned wanted = append_any(reader, field, structure);
        if (!wanted)
            return 0;
        alignment = MAX(alignment, wanted);
    }
    align(structure, alignment);
    align(bytes, alignment);
    g_byte_array_append(bytes, structure->data, structure->len);
    return alignment;
}

bool value_append(struct launch_reader *reader, const cJSON *value, GByteArray *bytes)
{
    return append_any(reader, value, bytes);
}

/* A string gives what JSON's numbers cannot: "nan", "0xffffffffffffffff". */
static bool read_element(struct launch_reader *reader, const cJSON *value, enum type type, uint64_t *bits)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE] = "?";
    if (cJSON_IsNumber(value) && (type_is_float(type) || fabs(value->valuedouble) <= 0x1p53))
        g_ascii_dtostr(text, sizeof text, value->valuedouble);
    const char *spelt = cJSON_IsString(value) ? value->valuestring : text;
    return element_parse(spelt, type, bits) ||
           launch_reader_fail(reader, "'%s' is not a value of type %s", spelt, type_formats[type].name);
}

static bool read_pair(struct launch_reader *reader, const cJSON *pair, double numbers[2])
{
    if (pair && (!cJSON_IsArray(pair) || cJSON_GetArraySize(pair) != 2))
        return launch_reader_fail(reader, "%s takes a list of two numbers", pair->string);
    return !pair || (launch_reader_real(reader, pair->child, &numbers[0]) &&
                     launch_reader_real(reader, pair->child->next, &numbers[1]));
}

/* SplitMix64, which stored files rely on never changing. */
static uint64_t noise_at(uint64_t seed, uint64_t index)
{
    uint64_t bits = seed + (index + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static bool generate(struct launch_reader *reader, const cJSON *object, struct number_array *array)
{
    const cJSON *fill = json_member(object, "fill"), *ramp = json_member(object, "ramp");
    const cJSON *range = json_member(object, "range");
    enum type type = array->type;
    uint64_t bits = 0, seed = 0, count = array_count(array);
    double pair[2] = {0, 1};
    if ((fill && !read_element(reader, fill, type, &bits)) || !read_pair(reader, ramp ? ramp : range, pair) ||
        !launch_reader_count(reader, json_member(object, "noise"), UINT64_MAX, &seed))
        return false;
    unsigned size = type_bits(type) / 8;
    uint8_t *bytes = g_try_malloc(count * size + 1);
    if (!bytes)
        return launch_reader_fail(reader, "there is no memory for it");
    for (uint64_t i = 0; i < count; i++) {
        bits = fill ? bits : noise_at(seed, i);
        double real =
            pair[0] + (ramp ? pair[1] * (double)i : (pair[1] - pair[0]) * 0x1p-53 * (double)(bits >> 11));
        if (ramp || (!fill && (range || type_is_float(type))))
            bits = element_from_real(type, real);
        little_endian_store(bytes + i * size, size, bits);
    }
    array->bytes = g_bytes_new_take(bytes, count * size);
    return true;
}

static bool read_list(struct launch_reader *reader, const cJSON *list, struct number_array *array)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    if (!cJSON_IsArray(list))
        return launch_reader_fail(reader, "%s takes a list", list->string);
    if (g_str_equal(list->string, "fields") && !value_append(reader, list, bytes))
        return false;
    for (const cJSON *item = g_str_equal(list->string, "values") ? list->child : NULL; item;
         item = item->next) {
        uint64_t bits;
        if (!read_element(reader, item, array->type, &bits))
            return false;
        append_number(bytes, bits, type_bits(array->type) / 8);
    }
    array->bytes = g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
    return true;
}

/* A .npy file has its own type, which one that is stated may only rename. */
static bool read_file(struct launch_reader *reader, const cJSON *name, bool is_typed,
                      struct number_array *array)
{
    g_autofree char *path = NULL;
    g_autoptr(GError) error = NULL;
    if (!launch_reader_path(reader, name, &path))
        return false;
    g_autoptr(GBytes) file = file_read(path, &error);
    if (!file)
        return launch_reader_fail(reader, "cannot read %s: %s", path, error->message);
    struct number_array held = {.bytes = npy_recognises(file) ? NULL : g_bytes_ref(file)};
    const char *complaint = held.bytes ? NULL : npy_read(file, &held);
    if (complaint)
        return launch_reader_fail(reader, "%s: %s", path, complaint);
    array->bytes = held.bytes;
    if (held.type && is_typed && held.type != array->type && !(held.type == U16 && array->type == BF16))
        return launch_reader_fail(reader, "%s holds %s, not %s", path, type_formats[held.type].name,
                                  type_formats[array->type].name);
    held.type = held.type && is_typed ? array->type : held.type;
    if (held.type && !array->dimensions)
        *array = held;
    array->type = held.type ? held.type : array->type;
    return true;
}

static bool read_shape(struct launch_reader *reader, const cJSON *object, struct number_array *array)
{
    const cJSON *shape = json_member(object, "shape"), *count = json_member(object, "count");
    if (shape &&
        (count || !cJSON_IsArray(shape) || !shape->child || cJSON_GetArraySize(shape) > MAX_DIMENSIONS))
        return launch_reader_fail(reader, "shape is a list of 1 to %d numbers, in place of count",
                                  MAX_DIMENSIONS);
    array->dimensions = shape ? (unsigned)cJSON_GetArraySize(shape) : count ? 1 : array->dimensions;
    for (unsigned i = 0; i < array->dimensions; i++)
        if (!launch_reader_count(reader, shape ? cJSON_GetArrayItem(shape, (int)i) : count, MAX_BUFFER_BYTES,
                                 &array->shape[i]))
            return false;
    return array_size(array) <= MAX_BUFFER_BYTES ||
           launch_reader_fail(reader, "it may have at most %" PRIu64 " bytes", MAX_BUFFER_BYTES);
}

/* NULL if there is none, or with a complaint, several. */
static const cJSON *source_of(struct launch_reader *reader, const cJSON *object)
{
    static const char *const sources[] = {"fill", "ramp", "noise", "values", "fields", "file", NULL};
    const cJSON *source = NULL;
    for (const cJSON *item = object->child; item; item = item->next) {
        if (source && g_strv_contains(sources, item->string))
            launch_reader_fail(reader, "it has both '%s' and '%s'", source->string, item->string);
        source = g_strv_contains(sources, item->string) ? item : source;
    }
    if (json_member(object, "range") && !json_member(object, "noise"))
        launch_reader_fail(reader, "range goes with noise");
    return source;
}

bool contents_read(struct launch_reader *reader, const cJSON *object, struct number_array *array)
{
    const cJSON *type = json_member(object, "type"), *source = source_of(reader, object);
    bool is_typed = type || array->type;
    array->type = array->type ? array->type : U8;
    if (!launch_reader_type(reader, type, &array->type))
        return false;
    bool is_listed =
        source && g_strv_contains((const char *[]){"values", "fields", "file", NULL}, source->string);
    array->dimensions = is_listed ? 0 : array->dimensions;
    if (reader->problems->count || !read_shape(reader, object, array))
        return false;
    if (is_listed) {
        if (!(g_str_equal(source->string, "file") ? read_file(reader, source, is_typed, array)
                                                  : read_list(reader, source, array)))
            return false;
        size_t size = g_bytes_get_size(array->bytes);
        if (!array->dimensions)
            array->shape[array->dimensions++] = size / (type_bits(array->type) / 8);
        return size == array_size(array) ||
               launch_reader_fail(reader, "%zu bytes are given for %" PRIu64, size, array_size(array));
    }
    if (!array->dimensions)
        return launch_reader_fail(reader, "it needs a count");
    return !source || generate(reader, object, array);
}
