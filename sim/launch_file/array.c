#include "sim/launch_file/array.h"

#include "base/bytes.h"
#include "sim/exec/number.h"

#include <inttypes.h>
#include <math.h>

static const enum type element_types[] = {U8, U16, U32, U64, I8, I16, I32, I64, F16, BF16, F32, F64};

enum type element_type_named(struct span name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(element_types); i++)
        if (span_is(name, type_formats[element_types[i]].name))
            return element_types[i];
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
    static const char *const formats[] = {[F16] = "%.5g", [BF16] = "%.4g", [F32] = "%.9g", [F64] = "%.17g"};
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (type_is_float(type))
        g_string_append(out, g_ascii_formatd(text, sizeof text, formats[type], number_decode(type, bits)));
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
