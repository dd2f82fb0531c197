#include "sim/launch_file/writing.h"

#include "base/bytes.h"
#include "base/json.h"
#include "base/output_file.h"
#include "sim/launch_file/array.h"
#include "sim/launch_file/launch_file.h"

#include <cJSON.h>
#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

enum { TEMPLATE_COUNT = 65536, TEMPLATE_LDS_BYTES = 1024 };

static void add_sides(cJSON *object, const char *key, const uint32_t sides[3])
{
    const double each[] = {MAX(sides[0], 1), MAX(sides[1], 1), MAX(sides[2], 1)};
    cJSON_AddItemToObject(object, key, cJSON_CreateDoubleArray(each, 3));
}

/* Returns the one launch's object, which has no arguments yet. */
static cJSON *begin(cJSON *root, const struct launch *launch, const char *program_path)
{
    cJSON_AddNumberToObject(root, LAUNCH_FILE_KEY, LAUNCH_FILE_VERSION);
    cJSON_AddStringToObject(root, "program", program_path);
    cJSON_AddObjectToObject(root, "buffers");
    cJSON *object = json_add_row(cJSON_AddArrayToObject(root, "launches"));
    if (*launch->kernel->name)
        cJSON_AddStringToObject(object, "kernel", launch->kernel->name);
    add_sides(object, "grid", launch->grid);
    if (launch->block[0])
        add_sides(object, "block", launch->block);
    if (launch->cluster[0])
        add_sides(object, "cluster", launch->cluster);
    cJSON_AddNumberToObject(object, "lds", launch->dynamic_lds);
    return object;
}

static char *finish(cJSON *root)
{
    char *printed = cJSON_Print(root), *text = g_strconcat(printed, "\n", NULL);
    cJSON_free(printed);
    cJSON_Delete(root);
    return text;
}

/* A structure is a list of words, which has the right size until the user gives its fields. */
static cJSON *zeros_for(const struct kernel_argument *declared)
{
    enum type type = argument_type_of(declared);
    type = type                              ? type
           : declared->size == POINTER_BYTES ? U64
           : declared->size % 4 == 0         ? U32
           : declared->size == 2             ? U16
                                             : U8;
    g_autofree char *zero = g_strconcat(type_formats[type].name, ":0", NULL);
    unsigned count = declared->size / (type_bits(type) / 8);
    cJSON *value = count == 1 ? cJSON_CreateString(zero) : cJSON_CreateArray();
    for (unsigned i = 0; count > 1 && i < MIN(count, TEMPLATE_COUNT); i++)
        cJSON_AddItemToArray(value, cJSON_CreateString(zero));
    return value;
}

static cJSON *template_value(const struct kernel_argument *declared, const char *name, cJSON *root)
{
    if (argument_kind_of(declared) == ARGUMENT_VALUE)
        return zeros_for(declared);
    if (argument_kind_of(declared) == ARGUMENT_LDS) {
        g_autofree char *local = g_strdup_printf("local:%d", TEMPLATE_LDS_BYTES);
        return cJSON_CreateString(local);
    }
    enum type type = argument_type_of(declared);
    cJSON *buffer = cJSON_AddObjectToObject(cJSON_GetObjectItem(root, "buffers"), name);
    cJSON_AddStringToObject(buffer, "type", type_formats[type ? type : U32].name);
    cJSON_AddNumberToObject(buffer, "count", TEMPLATE_COUNT);
    cJSON_AddNumberToObject(buffer, "fill", 0);
    g_autofree char *pointer = g_strconcat("&", name, NULL);
    return cJSON_CreateString(pointer);
}

char *launch_file_template(const struct launch *launch, const char *program_path, struct problems *problems)
{
    struct kernel_metadata *metadata = kernel_metadata_read(launch->program, launch->kernel, problems);
    if (problems->count)
        return NULL;
    cJSON *root = cJSON_CreateObject();
    cJSON *arguments = cJSON_AddObjectToObject(begin(root, launch, program_path), "arguments");
    for (unsigned i = 0; metadata && i < metadata->arguments->len; i++) {
        const struct kernel_argument *declared =
            &g_array_index(metadata->arguments, struct kernel_argument, i);
        if (argument_is_hidden(declared))
            continue;
        bool is_named = declared->name && *declared->name && !json_member(arguments, declared->name);
        g_autofree char *name = is_named ? g_strdup(declared->name) : g_strdup_printf("arg%u", i);
        cJSON_AddItemToObject(arguments, name, template_value(declared, name, root));
    }
    cJSON_AddObjectToObject(root, "results");
    kernel_metadata_free(metadata);
    return finish(root);
}

struct launch_saver {
    const struct memory *memory;
    char *folder;
    GPtrArray *regions; /* Those that were reached, in order. */
    GHashTable *is_reached;
    struct problems *problems;
};

/* Whatever could be a pointer is taken for one. One past the end may be. */
static void follow_pointers(struct launch_saver *saver, struct span bytes)
{
    for (size_t at = 0; at + POINTER_BYTES <= bytes.length; at += POINTER_BYTES) {
        uint64_t address = little_endian(bytes.start + at, POINTER_BYTES);
        const struct region *region = address ? memory_nearest(saver->memory, address) : NULL;
        if (region_holds(region, address, 0) && region->size && !address_is_in_launch_areas(address) &&
            g_hash_table_add(saver->is_reached, (void *)region))
            g_ptr_array_add(saver->regions, (void *)region);
    }
}

static void save_part(struct launch_saver *saver, cJSON *object, const char *key, const char *name,
                      struct span bytes)
{
    g_autofree char *path = g_build_filename(saver->folder, name, NULL),
                    *folder = g_path_get_basename(saver->folder);
    g_autofree char *relative = g_build_filename(folder, name, NULL);
    g_autoptr(GError) error = NULL;
    if (!output_file_write(path, bytes.start, bytes.length, &error))
        problems_add(saver->problems, path, "%s", error->message);
    cJSON_DeleteItemFromObject(object, key);
    cJSON_AddStringToObject(object, key, relative);
}

static void add_address(cJSON *object, const char *key, uint64_t address)
{
    g_autofree char *text = g_strdup_printf("0x%" PRIx64, address);
    cJSON_AddStringToObject(object, key, text);
}

static void save_regions(struct launch_saver *saver, cJSON *buffers)
{
    for (unsigned i = 0; i < saver->regions->len && !saver->problems->count; i++) {
        const struct region *region = saver->regions->pdata[i];
        struct span bytes = {GSIZE_TO_POINTER(region->address), region->size};
        follow_pointers(saver, bytes);
        g_autofree char *name = json_member(buffers, region->name)
                                    ? g_strdup_printf("%s (%u)", region->name, i)
                                    : g_strdup(region->name);
        g_autofree char *file = g_strdup_printf("%u.bin", i);
        cJSON *buffer = cJSON_AddObjectToObject(buffers, name);
        add_address(buffer, "address", region->address);
        save_part(saver, buffer, "file", file, bytes);
        g_autofree char *marks = g_strdup_printf("%u.written", i);
        if (region->written)
            save_part(saver, buffer, "written", marks,
                      (struct span){(char *)region->written, region->size / 8 + 1});
    }
}

static void save_arguments(struct launch_saver *saver, const struct launch *launch, cJSON *list)
{
    for (unsigned i = 0; i < launch->argument_count; i++) {
        struct span bytes = text_of(launch->arguments[i].bytes);
        follow_pointers(saver, bytes);
        g_autoptr(GString) text = g_string_new("hex:");
        if (bytes.length == sizeof(uint32_t) || bytes.length == sizeof(uint64_t))
            g_string_printf(text, "u%zu:0x%" PRIx64, 8 * bytes.length,
                            little_endian(bytes.start, bytes.length));
        else
            for (size_t k = 0; k < bytes.length; k++)
                g_string_append_printf(text, "%02x", (uint8_t)bytes.start[k]);
        cJSON_AddItemToArray(list, cJSON_CreateString(text->str));
    }
}

void launch_file_save(const char *path, const struct launch *launch, GBytes *code_object,
                      struct problems *problems)
{
    g_assert(launch->memory->is_in_process);
    g_autofree char *folder = g_strconcat(path, ".data", NULL);
    if (mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST) {
        problems_add(problems, folder, "cannot make this folder: %s", g_strerror(errno));
        return;
    }
    g_autoptr(GPtrArray) regions = g_ptr_array_new();
    g_autoptr(GHashTable) is_reached = g_hash_table_new(NULL, NULL);
    struct launch_saver saver = {launch->memory, folder, regions, is_reached, problems};
    cJSON *root = cJSON_CreateObject(), *object = begin(root, launch, "");
    save_part(&saver, root, "program", "program.co", text_of(code_object));
    add_address(root, "load_address", launch->program->load_address);
    cJSON_AddBoolToObject(object, "cooperative", !launch->has_no_grid_sync);
    save_arguments(&saver, launch, cJSON_AddArrayToObject(object, "arguments"));
    const struct program *program = launch->program;
    for (unsigned i = 0; i < program->variables->len; i++) {
        uint64_t address =
            program->load_address + g_array_index(program->variables, struct variable, i).address;
        follow_pointers(&saver, (struct span){(const char *)&address, sizeof address});
    }
    save_regions(&saver, cJSON_GetObjectItem(root, "buffers"));
    g_autofree char *text = finish(root);
    g_autoptr(GError) error = NULL;
    if (!problems->count && !output_file_write(path, text, strlen(text), &error))
        problems_add(problems, path, "%s", error->message);
}
