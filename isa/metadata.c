#include "isa/metadata.h"

#include "isa/metadata_tree.h"

static const cJSON *member(const cJSON *map, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(map, key);
}

static const char *string_member(const cJSON *map, const char *key)
{
    return cJSON_GetStringValue(member(map, key));
}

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
        .name = g_strdup(string_member(entry, ".name")),
        .type_name = g_strdup(string_member(entry, ".type_name")),
        .value_kind = g_strdup(string_member(entry, ".value_kind")),
        .is_buffer = g_strcmp0(string_member(entry, ".value_kind"), "global_buffer") == 0,
        .is_read_only = g_strcmp0(string_member(entry, ".actual_access"), "read_only") == 0,
    };
    bool valid = argument.value_kind && member(entry, ".offset") && member(entry, ".size") &&
                 read_count(member(entry, ".offset"), &argument.offset) &&
                 read_count(member(entry, ".size"), &argument.size) &&
                 read_count(member(entry, ".pointee_align"), &argument.pointee_align) &&
                 argument.size <= UINT32_MAX - argument.offset;
    g_array_append_val(arguments, argument);
    return valid;
}

/* Returns a complaint, or NULL. */
static const char *read_kernel(const cJSON *entry, struct kernel_metadata *metadata)
{
    const cJSON *arguments = member(entry, ".args");
    for (const cJSON *argument = arguments ? arguments->child : NULL; argument; argument = argument->next)
        if (!read_argument(argument, metadata->arguments))
            return "each argument needs a .value_kind, and numbers for .offset and .size";
    bool valid = read_count(member(entry, ".kernarg_segment_size"), &metadata->kernarg_size) &&
                 read_count(member(entry, ".max_flat_workgroup_size"), &metadata->max_workgroup_size);
    for (int i = 0; i < 3; i++)
        valid &=
            read_count(cJSON_GetArrayItem(member(entry, ".reqd_workgroup_size"), i),
                       &metadata->required_workgroup_size[i]) &&
            read_count(cJSON_GetArrayItem(member(entry, ".cluster_dims"), i), &metadata->cluster_size[i]);
    return valid ? NULL : "a size is not a number";
}

/* `.symbol` names the descriptor; `.name` is the source's name, which is usually the same. */
static const cJSON *find_kernel(const cJSON *tree, const char *name)
{
    g_autofree char *symbol = g_strconcat(name, DESCRIPTOR_SUFFIX, NULL);
    const cJSON *entry, *by_name = NULL;
    cJSON_ArrayForEach(entry, member(tree, "amdhsa.kernels"))
    {
        if (g_strcmp0(string_member(entry, ".symbol"), symbol) == 0)
            return entry;
        if (g_strcmp0(string_member(entry, ".name"), name) == 0)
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
static cJSON *read_tree(const struct program *program, const char *title, struct problems *problems)
{
    if (program->metadata_format == METADATA_NONE || program->metadata.length == 0)
        return NULL;
    const char *complaint = NULL;
    cJSON *tree = metadata_tree(program->metadata_format, program->metadata, &complaint);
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
    cJSON *tree = read_tree(program, kernel->title, problems);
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
    const char *symbol = string_member(entry, ".symbol");
    return symbol && g_str_has_suffix(symbol, DESCRIPTOR_SUFFIX)
               ? g_strndup(symbol, strlen(symbol) - strlen(DESCRIPTOR_SUFFIX))
               : g_strdup(string_member(entry, ".name"));
}

GHashTable *kernel_metadata_read_all(const struct program *program, struct problems *problems)
{
    GHashTable *all =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)kernel_metadata_free);
    cJSON *tree = read_tree(program, "its kernels", problems);
    for (const cJSON *document = tree ? tree->child : NULL; document; document = document->next) {
        const cJSON *entry;
        cJSON_ArrayForEach(entry, member(document, "amdhsa.kernels"))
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
    cJSON *tree = metadata_tree(program->metadata_format, program->metadata, &complaint);
    g_autoptr(GStrvBuilder) formats = g_strv_builder_new();
    for (const cJSON *document = tree ? tree->child : NULL; document; document = document->next) {
        const cJSON *entry;
        cJSON_ArrayForEach(entry, member(document, "amdhsa.printf"))
        {
            if (cJSON_IsString(entry))
                g_strv_builder_add(formats, entry->valuestring);
        }
    }
    cJSON_Delete(tree);
    return g_strv_builder_end(formats);
}

static const char LIMIT_KEY[] = ".max_flat_workgroup_size", NAME_KEY[] = ".name";

/* The lines of block-style YAML that give the list of kernels, their names and their limits. Arguments are
 * nine tenths of the text, and parsing them would add a quarter to the time of a whole check. */
static GString *outline_of(struct span yaml)
{
    GString *outline = g_string_new(NULL);
    size_t item_indent = 0;
    for (struct span line; span_next_line(&yaml, &line);) {
        size_t indent = 0;
        while (indent < line.length && line.start[indent] == ' ')
            indent++;
        struct span entry = span_between(line.start + indent, span_end(line));
        bool is_item = span_starts_with(entry, "- ") && (!item_indent || indent + 2 == item_indent);
        if (is_item) {
            item_indent = indent + 2;
            entry = span_between(entry.start + 2, span_end(entry));
            g_string_append(outline, "- unused: 0\n");
        }
        if (span_starts_with(line, "amdhsa.kernels:"))
            item_indent = 0;
        if ((is_item || indent == item_indent) &&
            (span_starts_with(entry, LIMIT_KEY) || span_starts_with(entry, NAME_KEY)))
            g_string_append_printf(outline, "  %.*s\n", SPAN_ARGS(entry));
    }
    return outline;
}

GHashTable *workgroup_limits_read(const struct program *program)
{
    GHashTable *limits = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (program->metadata_format == METADATA_NONE)
        return limits;
    g_autoptr(GString) outline =
        program->metadata_format == METADATA_YAML ? outline_of(program->metadata) : NULL;
    const char *complaint = NULL;
    cJSON *tree =
        metadata_tree(program->metadata_format,
                      outline ? (struct span){outline->str, outline->len} : program->metadata, &complaint);
    for (const cJSON *document = tree ? tree->child : NULL; document; document = document->next) {
        const cJSON *entry, *kernels = outline ? document : member(document, "amdhsa.kernels");
        cJSON_ArrayForEach(entry, kernels)
        {
            uint32_t limit = 0;
            if (string_member(entry, NAME_KEY) && read_count(member(entry, LIMIT_KEY), &limit) && limit)
                g_hash_table_insert(limits, g_strdup(string_member(entry, NAME_KEY)),
                                    GUINT_TO_POINTER(limit));
        }
    }
    cJSON_Delete(tree);
    return limits;
}
