#include "isa/metadata_tree.h"

#include <msgpack.h>
#include <yaml.h>

/* Real metadata nests five deep. */
enum { DEPTH_LIMIT = 32 };
/* A kernel is a map in a list in the document's map. */
enum { KERNEL_DEPTH = 2 };

static bool is_wanted(const char *const *keys, struct span key)
{
    while (*keys && !span_equal(key, span_of(*keys)))
        keys++;
    return *keys;
}

static cJSON *string_node(const void *bytes, size_t length)
{
    g_autofree char *string = g_strndup(length ? bytes : "", length);
    return cJSON_CreateString(string);
}

/* Recursion is bounded by the library's own limit on depth. */
static cJSON *from_msgpack(const msgpack_object *object, const char *const *keys, unsigned depth)
{
    cJSON *node;
    switch (object->type) {
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
        return cJSON_CreateNumber((double)object->via.u64);
    case MSGPACK_OBJECT_STR:
        return string_node(object->via.str.ptr, object->via.str.size);
    case MSGPACK_OBJECT_ARRAY:
        node = cJSON_CreateArray();
        for (uint32_t i = 0; i < object->via.array.size; i++)
            cJSON_AddItemToArray(node, from_msgpack(&object->via.array.ptr[i], keys, depth + 1));
        return node;
    case MSGPACK_OBJECT_MAP:
        node = cJSON_CreateObject();
        for (uint32_t i = 0; i < object->via.map.size; i++) {
            const msgpack_object_kv *pair = &object->via.map.ptr[i];
            if (pair->key.type != MSGPACK_OBJECT_STR || !pair->key.via.str.size)
                continue;
            struct span name = {pair->key.via.str.ptr, pair->key.via.str.size};
            if (keys && depth == KERNEL_DEPTH && !is_wanted(keys, name))
                continue;
            g_autofree char *key = g_strndup(name.start, name.length);
            cJSON_AddItemToObject(node, key, from_msgpack(&pair->val, keys, depth + 1));
        }
        return node;
    default:
        return cJSON_CreateNull();
    }
}

static cJSON *read_msgpack(struct span bytes, const char *const *keys, const char **complaint)
{
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    cJSON *tree = cJSON_CreateArray();
    for (size_t at = 0; tree && at < bytes.length;) {
        if (msgpack_unpack_next(&unpacked, bytes.start, bytes.length, &at) == MSGPACK_UNPACK_SUCCESS) {
            cJSON_AddItemToArray(tree, from_msgpack(&unpacked.data, keys, 0));
        } else {
            *complaint = "it is not valid MessagePack";
            g_clear_pointer(&tree, cJSON_Delete);
        }
    }
    msgpack_unpacked_destroy(&unpacked);
    return tree;
}

/* Built from events, since a loaded document's aliases can form cycles. */
struct yaml_builder {
    cJSON *open[DEPTH_LIMIT];
    unsigned depth;
    cJSON *root;
    cJSON *key; /* Awaits its value. */
};

static void attach(struct yaml_builder *builder, cJSON *node)
{
    cJSON *parent = builder->depth ? builder->open[builder->depth - 1] : NULL;
    if (!parent) {
        builder->root = node;
    } else if (cJSON_IsArray(parent)) {
        cJSON_AddItemToArray(parent, node);
    } else if (!builder->key && cJSON_IsString(node)) {
        builder->key = node;
    } else {
        cJSON_AddItemToObject(parent, builder->key ? builder->key->valuestring : "", node);
        g_clear_pointer(&builder->key, cJSON_Delete);
    }
}

/* Returns a complaint, or NULL. */
static const char *take_event(struct yaml_builder *builder, const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        attach(builder, string_node(event->data.scalar.value, event->data.scalar.length));
        break;
    case YAML_ALIAS_EVENT:
        return "YAML aliases are not supported";
    case YAML_SEQUENCE_START_EVENT:
    case YAML_MAPPING_START_EVENT: {
        if (builder->depth == DEPTH_LIMIT)
            return "it is nested too deeply";
        cJSON *node = event->type == YAML_MAPPING_START_EVENT ? cJSON_CreateObject() : cJSON_CreateArray();
        attach(builder, node);
        builder->open[builder->depth++] = node;
        break;
    }
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        builder->depth--;
        break;
    default:
        break;
    }
    return NULL;
}

static cJSON *read_yaml(struct span bytes, const char **complaint)
{
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)bytes.start, bytes.length);
    struct yaml_builder builder = {0};
    const char *failure = NULL;
    for (bool done = false; !done && !failure;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            failure = parser.problem ? parser.problem : "it is not valid YAML";
            break;
        }
        failure = take_event(&builder, &event);
        done = event.type == YAML_STREAM_END_EVENT || (builder.root && builder.depth == 0);
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    cJSON_Delete(builder.key);
    if (failure) {
        *complaint = failure;
        cJSON_Delete(builder.root);
        return NULL;
    }
    cJSON *documents = cJSON_CreateArray();
    cJSON_AddItemToArray(documents, builder.root);
    return documents;
}

/* The text less the other keys of the items of its lists, where those are in block style. Arguments are nine
 * tenths of it, and parsing them would add a quarter to the time of a whole check. */
static GString *yaml_with_only(struct span yaml, const char *const *keys)
{
    GString *kept = g_string_new(NULL);
    size_t key_indent = 0;
    bool is_kept = true;
    for (struct span line; span_next_line(&yaml, &line);) {
        if (!is_kept && line.length > key_indent && line.start[key_indent] == ' ' && *line.start == ' ')
            continue;
        struct span entry = span_trim(line);
        size_t indent = entry.start - line.start;
        if (line.length && g_ascii_isalpha(*line.start))
            key_indent = 0, is_kept = true;
        bool is_item = span_starts_with(entry, "- .") && (!key_indent || indent + 2 == key_indent);
        key_indent = is_item ? indent + 2 : key_indent;
        const char *key = line.start + key_indent;
        if (is_item || (key_indent && indent == key_indent && span_starts_with(entry, "."))) {
            const char *colon = memchr(key, ':', span_end(line) - key);
            is_kept = !colon || is_wanted(keys, span_between(key, colon));
        }
        if (is_kept || is_item)
            g_string_append_c(g_string_append_len(kept, line.start, is_kept ? line.length : key_indent),
                              '\n');
    }
    return kept;
}

cJSON *metadata_tree(enum metadata_format format, struct span bytes, const char *const *keys,
                     const char **complaint)
{
    if (format != METADATA_YAML)
        return read_msgpack(bytes, keys, complaint);
    g_autoptr(GString) part = keys ? yaml_with_only(bytes, keys) : NULL;
    return read_yaml(part ? (struct span){part->str, part->len} : bytes, complaint);
}
