#include "sim/launch_file/launch_file.h"

#include "base/input_bytes.h"
#include "base/json.h"
#include "sim/launch_file/contents.h"
#include "sim/launch_file/results.h"
#include "sim/run/figures.h"

#include <inttypes.h>

enum { MAX_BUFFERS = 1023, ADDRESS_BITS = 47 };

struct launch_file {
    char *path, *program;
    cJSON *root;
    struct memory *memory;
    GHashTable *memories;
    GArray *launches;     /* struct launch */
    GPtrArray *arguments; /* A GArray of struct argument for each. */
    GPtrArray *bitmaps;   /* That its regions borrow. */
    GArray *results;      /* struct wanted_result */
};

bool launch_file_recognises(GBytes *bytes)
{
    enum { HEAD_BYTES = 64 };
    g_autoptr(GBytes) head = g_bytes_new_from_bytes(bytes, 0, MIN(g_bytes_get_size(bytes), HEAD_BYTES));
    struct span start = text_of(head);
    if (!start.length || !memchr(start.start, '{', start.length))
        return false;
    g_autoptr(GBytes) decoded = text_decode(bytes);
    struct span text = decoded ? span_trim(text_of(decoded)) : span_of("");
    static const char key[] = "\"" LAUNCH_FILE_KEY "\"";
    return span_starts_with(text, "{") && memmem(text.start, text.length, key, sizeof key - 1);
}

static void memory_release(void *element)
{
    g_bytes_unref(((struct named_memory *)element)->contents.bytes);
    g_free(element);
}

static bool read_head(struct launch_reader *reader, struct launch_file *file)
{
    static const char *const keys[] = {LAUNCH_FILE_KEY, "program", "load_address", "buffers", "variables",
                                       "launches",      "results", "comment",      NULL};
    uint64_t version = 0;
    if (!launch_reader_count(reader, json_member(file->root, LAUNCH_FILE_KEY), UINT32_MAX, &version))
        return false;
    if (version != LAUNCH_FILE_VERSION)
        return launch_reader_fail(reader, "this wavesim reads launch files of version %d, not %" PRIu64,
                                  LAUNCH_FILE_VERSION, version);
    if (!launch_reader_check_keys(reader, file->root, keys) ||
        !launch_reader_path(reader, json_member(file->root, "program"), &file->program))
        return false;
    const cJSON *launches = json_member(file->root, "launches");
    return (file->program && cJSON_IsArray(launches) && launches->child) ||
           launch_reader_fail(reader, "a launch file needs a program, and a list of launches");
}

struct launch_file *launch_file_parse(const char *path, GBytes *bytes, struct problems *problems)
{
    struct launch_file *file = g_new(struct launch_file, 1);
    *file = (struct launch_file){
        .path = g_strdup(path),
        .root = json_parse_file(path, bytes, problems),
        .memory = memory_new(false),
        .memories = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, memory_release),
        .launches = g_array_new(FALSE, FALSE, sizeof(struct launch)),
        .arguments = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
        .bitmaps = g_ptr_array_new_with_free_func(g_free),
        .results = g_array_new(FALSE, TRUE, sizeof(struct wanted_result)),
    };
    g_array_set_clear_func(file->results, (GDestroyNotify)result_clear);
    if (!file->root || !read_head(&(struct launch_reader){path, problems}, file))
        g_clear_pointer(&file, launch_file_free);
    return file;
}

void launch_file_free(struct launch_file *file)
{
    g_array_unref(file->results);
    g_ptr_array_unref(file->arguments);
    g_array_unref(file->launches);
    g_hash_table_unref(file->memories);
    memory_free(file->memory);
    g_ptr_array_unref(file->bitmaps);
    cJSON_Delete(file->root);
    g_free(file->program);
    g_free(file->path);
    g_free(file);
}

const char *launch_file_program(const struct launch_file *file)
{
    return file->program;
}

const char *launch_file_first_kernel(const struct launch_file *file)
{
    return cJSON_GetStringValue(json_member(json_member(file->root, "launches")->child, "kernel"));
}

/* Each item of an object that may be absent. */
#define FOR_EACH_ITEM(item, object) \
    for (const cJSON *(item) = (object) ? (object)->child : NULL; (item); (item) = (item)->next)

/* Every address is known before any contents are read, since those may point anywhere. */
static bool place_memories(struct launch_reader *reader, const cJSON *buffers, const struct program *program)
{
    for (unsigned i = 0; i < program->variables->len; i++) {
        const struct variable *variable = &g_array_index(program->variables, struct variable, i);
        struct named_memory memory = {program->load_address + variable->address, {U8, 1, {variable->size}}};
        g_hash_table_insert(reader->memories, (void *)variable->name, g_memdup2(&memory, sizeof memory));
    }
    uint64_t count = 0;
    FOR_EACH_ITEM(buffer, buffers) {
        launch_reader_enter(reader, "buffer %s", buffer->string);
        struct named_memory memory = {LAUNCH_AREAS_END + count * 2 * REGION_REACH};
        if (++count > MAX_BUFFERS)
            return launch_reader_fail(reader, "a launch file may have at most %d buffers", MAX_BUFFERS);
        if (!launch_reader_check_keys(reader, buffer,
                                      (const char *[]){CONTENTS_KEYS, "address", "written", NULL}) ||
            !launch_reader_count(reader, json_member(buffer, "address"), UINT64_C(1) << ADDRESS_BITS,
                                 &memory.address))
            return false;
        g_hash_table_insert(reader->memories, buffer->string, g_memdup2(&memory, sizeof memory));
    }
    return true;
}

static bool is_free(const struct memory *memory, uint64_t address, uint64_t size)
{
    for (unsigned i = 0; i < memory->regions->len; i++) {
        const struct region *region = &g_array_index(memory->regions, struct region, i);
        if (address <= region->address + region->size - 1 && region->address <= address + size - 1)
            return false;
    }
    return address && (address + size <= REGION_REACH || address >= LAUNCH_AREAS_END);
}

/* A bit for each byte, as `struct region` has them. */
static bool read_written(struct launch_reader *reader, const cJSON *name, struct region *region,
                         GPtrArray *kept)
{
    g_autofree char *path = NULL;
    if (!launch_reader_path(reader, name, &path) || !path)
        return !name;
    g_autoptr(GBytes) bits = file_read_or_complain(path, reader->problems);
    if (!bits || g_bytes_get_size(bits) != region->size / 8 + 1)
        return bits && launch_reader_fail(reader, "%s does not have a bit for each of its bytes", path);
    g_ptr_array_add(kept, region->written = g_memdup2(text_of(bits).start, g_bytes_get_size(bits)));
    return true;
}

static bool map_buffer(struct launch_reader *reader, const cJSON *buffer, struct launch_file *file)
{
    launch_reader_enter(reader, "buffer %s", buffer->string);
    struct named_memory *named = launch_reader_memory(reader, span_of(buffer->string));
    if (!contents_read(reader, buffer, &named->contents))
        return false;
    uint64_t size = array_size(&named->contents);
    if (!is_free(file->memory, named->address, MAX(size, 1)))
        return launch_reader_fail(reader, "other memory lies at its address");
    struct region region = {named->address, size, g_steal_pointer(&named->contents.bytes),
                            text_printable(span_of(buffer->string)), NO_ARGUMENT};
    bool is_read = read_written(reader, json_member(buffer, "written"), &region, file->bitmaps);
    memory_map(file->memory, region);
    return is_read;
}

static bool set_variable(struct launch_reader *reader, const cJSON *variable, const struct program *program,
                         struct memory *memory)
{
    launch_reader_enter(reader, "variable %s", variable->string);
    const struct variable *declared = program_variable(program, variable->string);
    if (!declared)
        return launch_reader_fail(reader, "%s has none of that name", program->path);
    struct named_memory *named = launch_reader_memory(reader, span_of(variable->string));
    struct number_array *contents = &named->contents;
    *contents = (struct number_array){0};
    if (!launch_reader_check_keys(reader, variable, (const char *[]){CONTENTS_KEYS, NULL}) ||
        !contents_read(reader, variable, contents))
        return false;
    if (array_size(contents) > declared->size)
        return launch_reader_fail(reader, "it has only %u bytes", declared->size);
    g_autofree void *zeros = contents->bytes ? NULL : g_malloc0(declared->size);
    memory_write(memory, named->address, zeros ? zeros : text_of(contents->bytes).start,
                 array_size(contents));
    return true;
}

static bool fill_memory(struct launch_reader *reader, struct launch_file *file, struct program *program)
{
    const cJSON *buffers = json_member(file->root, "buffers"),
                *variables = json_member(file->root, "variables");
    uint64_t load_address = PROGRAM_ADDRESS;
    if (!launch_reader_count(reader, json_member(file->root, "load_address"), UINT64_C(1) << ADDRESS_BITS,
                             &load_address))
        return false;
    if (!program->is_fixed)
        program_relocate(program, load_address);
    if ((buffers && !launch_reader_check_keys(reader, buffers, NULL)) ||
        (variables && !launch_reader_check_keys(reader, variables, NULL)) ||
        !place_memories(reader, buffers, program))
        return false;
    FOR_EACH_ITEM(buffer, buffers)
        if (!map_buffer(reader, buffer, file))
            return false;
    program_map_data(program, file->memory);
    FOR_EACH_ITEM(variable, variables)
        if (!set_variable(reader, variable, program, file->memory))
            return false;
    return true;
}

static bool read_sides(struct launch_reader *reader, const cJSON *value, uint32_t sides[3])
{
    const cJSON *side = cJSON_IsArray(value) ? value->child : value;
    for (unsigned axis = 0; side; side = side == value ? NULL : side->next) {
        uint64_t length = 0;
        if (!launch_reader_count(reader, side, UINT32_MAX, &length))
            return false;
        if (axis == 3 || length == 0)
            return launch_reader_fail(reader, "%s takes up to three numbers, each at least 1", value->string);
        sides[axis++] = length;
    }
    return true;
}

static bool read_argument(struct launch_reader *reader, const cJSON *value, struct argument *argument)
{
    const char *text = cJSON_GetStringValue(value);
    *argument = (struct argument){.text = text ? text : "a structure"};
    if (text && g_str_has_prefix(text, "local:")) {
        argument->kind = ARGUMENT_LDS;
        return span_number(span_of(strchr(text, ':') + 1), MAX_WORKGROUP_LDS_OF_ANY, &argument->size) ||
               launch_reader_fail(reader, "local: takes a number of bytes up to %d",
                                  MAX_WORKGROUP_LDS_OF_ANY);
    }
    GByteArray *bytes = g_byte_array_new();
    bool is_read = value_append(reader, value, bytes);
    argument->size = bytes->len;
    argument->bytes = g_byte_array_free_to_bytes(bytes);
    return is_read;
}

/* Where an argument of that name goes; -1 if the kernel has none. One with no name is "arg0", "arg1"... */
static int place_of_argument(const struct kernel_metadata *metadata, const char *name)
{
    for (unsigned i = 0; metadata && i < metadata->arguments->len; i++)
        if (g_strcmp0(g_array_index(metadata->arguments, struct kernel_argument, i).name, name) == 0)
            return (int)i;
    uint64_t number;
    return g_str_has_prefix(name, "arg") && span_number(span_of(name + strlen("arg")), INT_MAX, &number)
               ? (int)number
               : -1;
}

static bool read_arguments(struct launch_reader *reader, const cJSON *given, const struct launch *launch,
                           GArray *arguments)
{
    if (given && !cJSON_IsArray(given) && !launch_reader_check_keys(reader, given, NULL))
        return false;
    struct kernel_metadata *metadata =
        kernel_metadata_read(launch->program, launch->kernel, reader->problems);
    g_array_set_size(arguments, cJSON_GetArraySize(given));
    int next = 0;
    FOR_EACH_ITEM(value, given) {
        int place = value->string ? place_of_argument(metadata, value->string) : next++;
        struct argument *argument =
            (unsigned)place < arguments->len ? &g_array_index(arguments, struct argument, place) : NULL;
        if (!argument || argument->text)
            launch_reader_fail(reader, "%s has no argument '%s', or an earlier one is missing",
                               launch->kernel->title, value->string);
        if (reader->problems->count || !read_argument(reader, value, argument))
            break;
    }
    kernel_metadata_free(metadata);
    return reader->problems->count == 0;
}

static void argument_release(void *element)
{
    g_bytes_unref(((struct argument *)element)->bytes);
}

static bool read_launch(struct launch_reader *reader, const cJSON *object, struct launch_file *file,
                        const struct program *program, kernel_chooser choose)
{
    static const char *const keys[] = {"kernel", "grid",        "block",     "cluster",
                                       "lds",    "cooperative", "arguments", NULL};
    launch_reader_enter(reader, "launch %u", file->launches->len);
    GArray *arguments = g_array_new(FALSE, TRUE, sizeof(struct argument));
    g_array_set_clear_func(arguments, argument_release);
    g_ptr_array_add(file->arguments, arguments);
    if (!launch_reader_check_keys(reader, object, keys))
        return false;
    struct launch launch = {program, choose(program, cJSON_GetStringValue(json_member(object, "kernel"))),
                            .memory = file->memory, .is_exact = true,
                            .has_no_grid_sync = cJSON_IsFalse(json_member(object, "cooperative"))};
    uint64_t lds = 0;
    if (!launch.kernel || !read_sides(reader, json_member(object, "grid"), launch.grid) ||
        !read_sides(reader, json_member(object, "block"), launch.block) ||
        !read_sides(reader, json_member(object, "cluster"), launch.cluster) ||
        !launch_reader_count(reader, json_member(object, "lds"), MAX_WORKGROUP_LDS_OF_ANY, &lds) ||
        !read_arguments(reader, json_member(object, "arguments"), &launch, arguments))
        return false;
    launch.dynamic_lds = lds;
    launch.arguments = (const struct argument *)arguments->data;
    launch.argument_count = arguments->len;
    g_array_append_val(file->launches, launch);
    return true;
}

static bool bind(struct launch_reader *reader, struct launch_file *file, struct program *program,
                 kernel_chooser choose)
{
    const cJSON *launches = json_member(file->root, "launches"),
                *results = json_member(file->root, "results");
    if ((results && !launch_reader_check_keys(reader, results, NULL)) || !fill_memory(reader, file, program))
        return false;
    FOR_EACH_ITEM(launch, launches)
        if (!read_launch(reader, launch, file, program, choose))
            return false;
    FOR_EACH_ITEM(result, results) {
        g_array_set_size(file->results, file->results->len + 1);
        if (!result_read(reader, result,
                         &g_array_index(file->results, struct wanted_result, file->results->len - 1)))
            return false;
    }
    return true;
}

bool launch_file_bind(struct launch_file *file, struct program *program, kernel_chooser choose,
                      struct problems *problems)
{
    g_assert(problems->count == 0);
    struct launch_reader reader = {file->path, problems, file->memories};
    bool is_bound = bind(&reader, file, program, choose);
    g_free(reader.where);
    return is_bound;
}

unsigned launch_file_count(const struct launch_file *file)
{
    return file->launches->len;
}

struct launch launch_file_launch(const struct launch_file *file, unsigned index)
{
    return g_array_index(file->launches, struct launch, index);
}

void launch_file_deliver(const struct launch_file *file, GString *printed, GPtrArray *findings,
                         struct problems *problems)
{
    struct launch last = launch_file_launch(file, file->launches->len - 1);
    for (unsigned i = 0; i < file->results->len; i++)
        result_deliver(&g_array_index(file->results, struct wanted_result, i), &last, file->path, printed,
                       findings, problems);
}

static char *first_differences(const void *context, struct memory_reader memory)
{
    const GArray *results = context;
    char *differences = NULL;
    for (unsigned i = 0; i < results->len && !differences; i++)
        differences = result_differences(&g_array_index(results, struct wanted_result, i), memory);
    return differences;
}

struct expected_memory launch_file_expectation(const struct launch_file *file)
{
    for (unsigned i = 0; i < file->results->len; i++)
        if (g_array_index(file->results, struct wanted_result, i).expected.dimensions)
            return (struct expected_memory){first_differences, file->results};
    return (struct expected_memory){0};
}
