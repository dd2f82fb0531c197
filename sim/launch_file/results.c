#include "sim/launch_file/results.h"

#include "base/output_file.h"
#include "sim/exec/number.h"
#include "sim/findings/rules.h"
#include "sim/launch_file/contents.h"
#include "sim/launch_file/npy.h"

#include <inttypes.h>
#include <math.h>

/* It may be taken as another type than it was given, as a variable's bytes or a structure's are. */
static bool read_form(struct launch_reader *reader, const cJSON *type, struct wanted_result *result)
{
    result->form = result->memory->contents;
    result->form.bytes = NULL;
    if (!type)
        return true;
    enum type named = NO_TYPE;
    if (!launch_reader_type(reader, type, &named))
        return false;
    result->form = (struct number_array){named, 1, {array_size(&result->form) / (type_bits(named) / 8)}};
    return true;
}

bool result_read(struct launch_reader *reader, const cJSON *object, struct wanted_result *result)
{
    static const char *const keys[] = {"type", "save", "print", "expect", "absolute", "relative", NULL};
    launch_reader_enter(reader, "result %s", object->string);
    *result = (struct wanted_result){g_strdup(object->string),
                                     launch_reader_memory(reader, span_of(object->string))};
    const cJSON *print = json_member(object, "print"), *expect = json_member(object, "expect");
    result->printed = cJSON_IsTrue(print) ? UINT64_MAX : 0;
    if (!result->memory || !launch_reader_check_keys(reader, object, keys) ||
        !read_form(reader, json_member(object, "type"), result) ||
        !launch_reader_path(reader, json_member(object, "save"), &result->path) ||
        !launch_reader_count(reader, cJSON_IsBool(print) ? NULL : print, UINT64_MAX, &result->printed) ||
        !launch_reader_real(reader, json_member(object, "absolute"), &result->absolute) ||
        !launch_reader_real(reader, json_member(object, "relative"), &result->relative))
        return false;
    if (!expect)
        return true;
    result->expected = result->form;
    if (!launch_reader_check_keys(reader, expect, (const char *[]){CONTENTS_KEYS, NULL}) ||
        !contents_read(reader, expect, &result->expected))
        return false;
    return (result->expected.type == result->form.type &&
            array_count(&result->expected) <= array_count(&result->form)) ||
           launch_reader_fail(reader, "what is expected must have its type, and at most its count");
}

void result_clear(struct wanted_result *result)
{
    g_free(result->name);
    g_free(result->path);
    g_bytes_unref(result->expected.bytes);
}

static void read_memory(void *memory, uint64_t address, void *bytes, size_t size)
{
    memory_read(memory, address, bytes, size);
}

static uint64_t element_at(const struct wanted_result *result, struct memory_reader memory, uint64_t index)
{
    uint64_t bits = 0, size = type_bits(result->form.type) / 8;
    memory.read(memory.context, result->memory->address + index * size, &bits, size);
    return bits;
}

static void save(const struct wanted_result *result, struct memory *memory, struct problems *problems)
{
    g_autoptr(GError) error = NULL;
    struct output_file file;
    if (output_file_open(&file, result->path, &error)) {
        if (g_str_has_suffix(result->path, ".npy"))
            npy_write_header(&result->form, file.stream);
        memory_save(memory, result->memory->address, array_size(&result->form), file.stream);
        output_file_commit(&file, &error);
    }
    if (error)
        problems_add(problems, result->path, "%s", error->message);
}

/* Large integers are not exact as doubles, so with no tolerance only equal bits agree. */
static bool agrees(const struct wanted_result *result, uint64_t found, uint64_t expected)
{
    enum type type = result->form.type;
    if (found == expected || (!type_is_float(type) && !result->absolute && !result->relative))
        return found == expected;
    double a = element_to_real(type, found), b = element_to_real(type, expected);
    return (isnan(a) && isnan(b)) ||
           (isfinite(b) && fabs(a - b) <= result->absolute + result->relative * fabs(b));
}

char *result_differences(const struct wanted_result *result, struct memory_reader memory)
{
    uint64_t count = result->expected.dimensions ? array_count(&result->expected) : 0, wrong = 0, first = 0;
    for (uint64_t i = 0; i < count; i++)
        if (!agrees(result, element_at(result, memory, i), array_element(&result->expected, i)) &&
            wrong++ == 0)
            first = i;
    if (!wrong)
        return NULL;
    GString *words = g_string_new(NULL);
    g_string_printf(words, "%s[%" PRIu64 "] is ", result->name, first);
    element_append(words, result->form.type, element_at(result, memory, first));
    element_append(g_string_append(words, ", not "), result->form.type,
                   array_element(&result->expected, first));
    g_string_append_printf(words, "; %" PRIu64 " of %" PRIu64 " elements differ", wrong, count);
    return g_string_free(words, FALSE);
}

static void print(const struct wanted_result *result, struct memory_reader memory, GString *printed)
{
    uint64_t count = array_count(&result->form);
    g_autofree char *name = text_printable(span_of(result->name));
    g_string_append_printf(printed, "%s =", name);
    for (uint64_t i = 0; i < MIN(count, result->printed); i++)
        element_append(g_string_append_c(printed, ' '), result->form.type, element_at(result, memory, i));
    g_string_append(printed, count > result->printed ? " ...\n" : "\n");
}

void result_deliver(const struct wanted_result *result, const struct launch *last, const char *path,
                    GString *printed, GPtrArray *findings, struct problems *problems)
{
    struct memory *memory = last->memory;
    struct memory_reader reader = {read_memory, memory};
    const struct target *target = last->program->target;
    if (result->path)
        save(result, memory, problems);
    if (result->printed)
        print(result, reader, printed);
    uint32_t origin = memory_unknown_in(memory, result->memory->address, array_size(&result->form));
    g_autofree char *differences = origin == NO_STATEMENT ? result_differences(result, reader) : NULL;
    if (origin != NO_STATEMENT)
        g_ptr_array_add(findings,
                        finding_new(&rule_undecided, last->program, origin, NULL,
                                    "%s cannot be trusted: it depends on a value that is not known here",
                                    result->name));
    if (differences)
        g_ptr_array_add(findings, finding_new_in_source(&rule_wrong_result, target, last->kernel->title,
                                                        (struct source_place){path}, "%s", differences));
}
