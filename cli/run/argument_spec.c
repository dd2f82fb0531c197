#include "cli/run/argument_spec.h"

#include "cli/cli.h"
#include "sim/exec/number.h"

static const enum type number_types[] = {U8, U16, U32, U64, I8, I16, I32, I64, F16, BF16, F32, F64};

bool parse_bytes(const char *text, uint64_t most, uint64_t *bytes)
{
    static const char units[] = "KMG";
    size_t length = strlen(text);
    const char *unit = length > 0 ? strchr(units, g_ascii_toupper(text[length - 1])) : NULL;
    unsigned shift = unit ? 10 * (unit - units + 1) : 0;
    g_autofree char *digits = g_strndup(text, length - (unit != NULL));
    if (!span_number(span_of(digits), most >> shift, bytes))
        return false;
    *bytes <<= shift;
    return true;
}

static bool parse_number(const char *text, enum type type, uint64_t *bits)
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

static bool parse_memory(const char *value, struct argument *argument)
{
    if (*value != '@' || argument->kind == ARGUMENT_LDS) {
        uint64_t most = argument->kind == ARGUMENT_LDS ? MAX_WORKGROUP_LDS : MAX_BUFFER_BYTES;
        if (!parse_bytes(value, most, &argument->size))
            return !cli_fail("--arg %s: the size must be a number of bytes, up to %" G_GUINT64_FORMAT,
                             argument->text, most);
        return true;
    }
    g_autoptr(GError) error = NULL;
    argument->bytes = file_read(value + 1, &error);
    if (!argument->bytes)
        return !cli_fail("--arg %s: %s", argument->text, error->message);
    argument->size = g_bytes_get_size(argument->bytes);
    return true;
}

bool argument_parse(const char *text, struct argument *argument)
{
    static const char *const memory_types[] = {
        [ARGUMENT_VALUE] = "bytes", [ARGUMENT_BUFFER] = "buffer", [ARGUMENT_LDS] = "local"};
    *argument = (struct argument){.text = text};
    const char *colon = strchr(text, ':');
    struct span name = span_between(text, colon ? colon : text);
    for (unsigned kind = 0; colon && kind < G_N_ELEMENTS(memory_types); kind++)
        if (span_is(name, memory_types[kind])) {
            argument->kind = kind;
            return parse_memory(colon + 1, argument);
        }
    for (size_t i = 0; colon && i < G_N_ELEMENTS(number_types); i++) {
        enum type type = number_types[i];
        if (!span_is(name, type_formats[type].name))
            continue;
        uint64_t bits = 0;
        if (!parse_number(colon + 1, type, &bits))
            return !cli_fail("--arg %s: '%s' is not a value of type %s", text, colon + 1,
                             type_formats[type].name);
        argument->size = type_bits(type) / 8;
        argument->bytes = g_bytes_new(&bits, argument->size);
        return true;
    }
    return !cli_fail("--arg %s: expected TYPE:VALUE, such as u32:7, i32:-1, u64:0x10, f32:0.5, buffer:BYTES, "
                     "buffer:@FILE, local:BYTES or bytes:@FILE",
                     text);
}
