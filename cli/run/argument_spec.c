#include "cli/run/argument_spec.h"

#include "base/input_bytes.h"
#include "cli/cli.h"
#include "sim/launch_file/array.h"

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

static bool parse_memory(const char *value, struct argument *argument)
{
    if (*value != '@' || argument->kind == ARGUMENT_LDS) {
        uint64_t most = argument->kind == ARGUMENT_LDS ? MAX_WORKGROUP_LDS_OF_ANY : MAX_BUFFER_BYTES;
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
    enum type type = element_type_named(name);
    if (type) {
        uint64_t bits = 0;
        if (!element_parse(colon + 1, type, &bits))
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
