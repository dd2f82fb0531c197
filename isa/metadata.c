#include "isa/metadata.h"

#include "base/json.h"
#include "isa/metadata_tree.h"

/* An absent value leaves `number` as it is. False for one that is no 32-bit count. */
static bool read_count(const cJSON *value, uint32_t *number)
{
    if (!value)
        return true;
    double parsed = cJSON_IsNumber(value) ? value->valuedouble : -1;
    if (cJSON_IsString(value)) {
        char *end;
        parsed = (double)g_ascii_strtoull(value->valuestring, &end, 0);
        if (end == value->valuestring || *end)
            return false;
    }
    if (parsed < 0 || parsed > UINT32_MAX)
        return false;
    *number = (uint32_t)parsed;
    return true;
}

static void argument_clear(void *element)
{
    struct kernel_argument *argument = element;
    g_free(argument->name);
    g_free(argument->type_name);
    g_free(argument->value_kind);
}

static bool read_argument(const cJSON *entry, GArray *arguments)
{
    struct kernel_argument argument = {
        .name = g_strdup(json_text(entry, ".name")),
        .type_name = g_strdup(json_text(entry, ".type_name")),
        .value_kind = g_strdup(json_text(entry, ".value_kind")),
        .is_buffer = g_strcmp0(json_text(entry, ".value_kind"), "global_buffer") == 0,
        .is_read_only = g_strcmp0(json_text(entry, ".actual_access"), "read_only") == 0,
    };
    bool valid = argument.value_kind && json_member(entry, ".offset") && json_member(entry, ".size") &&
                 read_count(json_member(entry, ".offset"), &argument.offset) &&
                 read_count(json_member(entry, ".size"), &argument.size) &&
                 read_count(json_member(entry, ".pointee_align"), &argument.pointee_align) &&
                 argument.size <= UINT32_MAX - argument.offset;
    g_array_append_val(arguments, argument);
    return valid;
}

/* Returns a complaint, or NULL. */
static const char *read_kernel(const cJSON *entry, struct kernel_metadata *metadata)
{
    const cJSON *arguments = json_member(entry, ".args");
    for (const cJSON *argument = arguments ? arguments->child : NULL; argument; argument = argument->next)
        if (!read_argument(argument, metadata->arguments))
            return "each argument needs a .value_kind, and numbers for .offset and .size";
    bool valid = read_count(json_member(entry, ".kernarg_segment_size"), &metadata->kernarg_size) &&
                 read_count(json_member(entry, ".max_flat_workgroup_size"), &metadata->max_workgroup_size);
    for (int i = 0; i < 3; i++)
        valid &= read_count(cJSON_GetArrayItem(json_member(entry, ".reqd_workgroup_size"), i),
                            &metadata->required_workgroup_size[i]) &&
                 read_count(cJSON_GetArrayItem(json_member(entry, ".cluster_dims"), i),
                            &metadata->cluster_size[i]);
    return valid ? NULL : "a size is not a number";
}

/* `.symbol` names the descriptor; `.name` is the source's name, which is usually the same. */
static const cJSON *find_kernel(const cJSON *tree, const char *name)
{
    g_autofree char *symbol = g_strconcat(name, DESCRIPTOR_SUFFIX, NULL);
    const cJSON *entry, *by_name = NULL;
    cJSON_ArrayForEach(entry, json_member(tree, "amdhsa.kernels"))
    {
        if (g_strcmp0(json_text(entry, ".symbol"), symbol) == 0)
            return entry;
        if (g_strcmp0(json_text(entry, ".name"), name) == 0)
            by_name = entry;
    }
    return by_name;
}

static void complain(const struct program *program, const char *title, const char *complaint,
                     struct problems *problems)
{
    problems_add(problems, program->path, "the metadata of %s is malformed: %s", title, complaint);
}

/* A list of documents. NULL if there is none, or after adding a problem. */
static cJSON *read_tree(const struct program *program, const char *const *keys, const char *title,
                        struct problems *problems)
{
    if (program->metadata_format == METADATA_NONE || program->metadata.length == 0)
        return NULL;
    const char *complaint = NULL;
    cJSON *tree = metadata_tree(program->metadata_format, program->metadata, keys, &complaint);
    if (complaint) {
        complain(program, title, complaint, problems);
        g_clear_pointer(&tree, cJSON_Delete);
    }
    return tree;
}

static struct kernel_metadata *metadata_of(const struct program *program, const cJSON *entry,
                                           const char *title, struct problems *problems)
{
    struct kernel_metadata *metadata = g_new0(struct kernel_metadata, 1);
    metadata->arguments = g_array_new(FALSE, FALSE, sizeof(struct kernel_argument));
    g_array_set_clear_func(metadata->arguments, argument_clear);
    const char *complaint = read_kernel(entry, metadata);
    if (complaint) {
        complain(program, title, complaint, problems);
        g_clear_pointer(&metadata, kernel_metadata_free);
    }
    return metadata;
}

struct kernel_metadata *kernel_metadata_read(const struct program *program, const struct function *kernel,
                                             struct problems *problems)
{
    cJSON *tree = read_tree(program, NULL, kernel->title, problems);
    const cJSON *entry = NULL;
    for (const cJSON *document = tree ? tree->child : NULL; document && !entry; document = document->next)
        entry = find_kernel(document, kernel->name);
    struct kernel_metadata *metadata = entry ? metadata_of(program, entry, kernel->title, problems) : NULL;
    cJSON_Delete(tree);
    return metadata;
}

/* The caller frees it. NULL if the entry has no name. */
static char *symbol_of(const cJSON *entry)
{
    const char *symbol = json_text(entry, ".symbol");
    return symbol && g_str_has_suffix(symbol, DESCRIPTOR_SUFFIX)
               ? g_strndup(symbol, strlen(symbol) - strlen(DESCRIPTOR_SUFFIX))
               : g_strdup(json_text(entry, ".name"));
}

/* Takes the tree, which may be NULL. */
static GHashTable *table_of_kernels(const struct program *program, cJSON *tree, struct problems *problems)
{
    GHashTable *all =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)kernel_metadata_free);
    for (const cJSON *document = tree ? tree->child : NULL; document; document = document->next) {
        const cJSON *entry;
        cJSON_ArrayForEach(entry, json_member(document, "amdhsa.kernels"))
        {
            g_autofree char *name = symbol_of(entry);
            struct kernel_metadata *metadata = name ? metadata_of(program, entry, name, problems) : NULL;
            if (metadata)
                g_hash_table_insert(all, g_steal_pointer(&name), metadata);
        }
    }
    cJSON_Delete(tree);
    return all;
}

GHashTable *kernel_metadata_read_all(const struct program *program, struct problems *problems)
{
    return table_of_kernels(program, read_tree(program, NULL, "its kernels", problems), problems);
}

GHashTable *kernel_metadata_read_sizes(const struct program *program)
{
    static const char *const keys[] = {".symbol", ".name", ".max_flat_workgroup_size", ".reqd_workgroup_size",
                                       NULL};
    struct problems ignored = {0};
    GHashTable *all = table_of_kernels(program, read_tree(program, keys, "", &ignored), &ignored);
    problems_clear(&ignored);
    return all;
}

void kernel_metadata_free(struct kernel_metadata *metadata)
{
    if (!metadata)
        return;
    g_array_unref(metadata->arguments);
    g_free(metadata);
}

char **printf_formats_read(const struct program *program)
{
    const char *complaint = NULL;
    cJSON *tree = metadata_tree(program->metadata_format, program->metadata, NULL, &complaint);
    g_autoptr(GStrvBuilder) formats = g_strv_builder_new();
    for (const cJSON *document = tree ? tree->child : NULL; document; document = document->next) {
        const cJSON *entry;
        cJSON_ArrayForEach(entry, json_member(document, "amdhsa.printf"))
        {
            if (cJSON_IsString(entry))
                g_strv_builder_add(formats, entry->valuestring);
        }
    }
    cJSON_Delete(tree);
    return g_strv_builder_end(formats);
}
