#include "sim/launch_file/reader.h"

#include "base/suggest.h"

#include <inttypes.h>
#include <math.h>

void launch_reader_enter(struct launch_reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(reader->where);
    reader->where = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

bool launch_reader_fail(struct launch_reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *complaint = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *whole =
        reader->where ? g_strconcat(reader->where, ": ", complaint, NULL) : g_strdup(complaint);
    g_autofree char *printable = text_printable(span_of(whole));
    problems_add(reader->problems, reader->path, "%s", printable);
    return false;
}

bool launch_reader_check_keys(struct launch_reader *reader, const cJSON *object, const char *const *keys)
{
    if (!cJSON_IsObject(object))
        return launch_reader_fail(reader, "expected an object, in braces");
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (const cJSON *item = object->child; item; item = item->next) {
        if (!g_hash_table_add(seen, item->string))
            return launch_reader_fail(reader, "'%s' is given twice", item->string);
        if (!keys || g_strv_contains(keys, item->string))
            continue;
        struct suggestion suggestion = suggestion_for(span_of(item->string));
        for (const char *const *key = keys; *key; key++)
            suggestion_consider(&suggestion, span_of(*key));
        g_autofree char *hint = suggestion_phrase(&suggestion);
        return launch_reader_fail(reader, "unknown key '%s'%s", item->string, hint);
    }
    return true;
}

static const char *title_of(const cJSON *value)
{
    return value->string ? value->string : "each item";
}

bool launch_reader_count(struct launch_reader *reader, const cJSON *value, uint64_t most, uint64_t *count)
{
    /* Beyond this, JSON's numbers lose digits. */
    const double exact = 0x1p53;
    if (!value || (cJSON_IsString(value) && span_number(span_of(value->valuestring), most, count)))
        return true;
    double number = cJSON_IsNumber(value) ? value->valuedouble : -1;
    if (number < 0 || number > MIN((double)most, exact) || number != floor(number))
        return launch_reader_fail(reader, "%s must be a whole number from 0 to %" PRIu64, title_of(value),
                                  most);
    *count = (uint64_t)number;
    return true;
}

bool launch_reader_real(struct launch_reader *reader, const cJSON *value, double *real)
{
    if (value && !cJSON_IsNumber(value))
        return launch_reader_fail(reader, "%s must be a number", title_of(value));
    *real = value ? value->valuedouble : *real;
    return true;
}

bool launch_reader_type(struct launch_reader *reader, const cJSON *value, enum type *type)
{
    if (value)
        *type = element_type_named(span_of(cJSON_IsString(value) ? value->valuestring : ""));
    return !value || *type ||
           launch_reader_fail(reader, "type is one of u8 to u64, i8 to i64, f16, bf16, f32 and f64");
}

bool launch_reader_path(struct launch_reader *reader, const cJSON *value, char **path)
{
    if (!value)
        return true;
    if (!cJSON_IsString(value) || !*value->valuestring)
        return launch_reader_fail(reader, "%s must be a file's name", title_of(value));
    g_autofree char *folder = g_path_get_dirname(reader->path);
    bool stands_alone = g_path_is_absolute(value->valuestring) || g_str_equal(folder, ".");
    *path = stands_alone ? g_strdup(value->valuestring) : g_build_filename(folder, value->valuestring, NULL);
    return true;
}

struct named_memory *launch_reader_memory(struct launch_reader *reader, struct span name)
{
    g_autofree char *key = g_strndup(name.start, name.length);
    struct named_memory *memory = g_hash_table_lookup(reader->memories, key);
    if (!memory)
        launch_reader_fail(reader, "there is no buffer or variable called '%s'", key);
    return memory;
}
