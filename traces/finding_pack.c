#include "traces/finding_pack.h"

#include "base/json.h"

enum packed_type {
    PACKED_NUMBER,
    PACKED_FLAG,
    PACKED_TEXT,
    PACKED_TEXT_OR_NULL,
    PACKED_NAME,
    PACKED_NAME_OR_NULL
};

struct packed_field {
    const char *name;
    size_t offset;
    enum packed_type type;
};

#define FIELD(tag, member, type) {#member, offsetof(struct tag, member), PACKED_##type}

static const struct packed_field place_fields[] = {
    FIELD(place, file, NAME),
    FIELD(place, line, NUMBER),
    FIELD(place, column, NUMBER),
    FIELD(place, text, TEXT),
    FIELD(place, mark, NUMBER),
    FIELD(place, mark_width, NUMBER),
    FIELD(place, instruction, TEXT),
    FIELD(place, is_expansion, FLAG),
    FIELD(place, function, NAME_OR_NULL),
    FIELD(place, offset, NUMBER),
    FIELD(place, address, NUMBER),
    FIELD(place, window, TEXT_OR_NULL),
    FIELD(place, origin_file, TEXT_OR_NULL),
    FIELD(place, origin_line, NUMBER),
    FIELD(place, origin_column, NUMBER),
    FIELD(place, origin_is_macro, FLAG),
    FIELD(place, statement, NUMBER),
    FIELD(place, kind, NUMBER),
    {0},
};
static const struct packed_field note_fields[] = {FIELD(note, message, TEXT), {0}};
static const struct packed_field finding_fields[] = {
    FIELD(finding, severity, NUMBER),
    FIELD(finding, is_mild, FLAG),
    FIELD(finding, kernel, TEXT),
    FIELD(finding, message, TEXT),
    FIELD(finding, mend, TEXT_OR_NULL),
    FIELD(finding, distance, NUMBER),
    FIELD(finding, repeats, NUMBER),
    FIELD(finding, subjects, TEXT_OR_NULL),
    {0},
};
G_STATIC_ASSERT(sizeof(enum severity) == sizeof(uint32_t));

static void pack_fields(cJSON *object, const void *from, const struct packed_field *field)
{
    for (; field->name; field++) {
        const void *member = (const char *)from + field->offset;
        if (field->type == PACKED_NUMBER)
            cJSON_AddNumberToObject(object, field->name, *(const uint32_t *)member);
        else if (field->type == PACKED_FLAG)
            cJSON_AddBoolToObject(object, field->name, *(const bool *)member);
        else if (*(char *const *)member)
            cJSON_AddStringToObject(object, field->name, *(char *const *)member);
    }
}

cJSON *finding_pack(const struct finding *finding)
{
    cJSON *object = cJSON_CreateObject(), *notes = cJSON_AddArrayToObject(object, "notes");
    cJSON_AddStringToObject(object, "rule", finding->rule->name);
    cJSON_AddStringToObject(object, "target", finding->target->name);
    pack_fields(object, finding, finding_fields);
    pack_fields(object, &finding->place, place_fields);
    for (unsigned i = 0; i < finding->notes->len; i++) {
        const struct note *note = &g_array_index(finding->notes, struct note, i);
        cJSON *item = cJSON_CreateObject();
        pack_fields(item, note, note_fields);
        pack_fields(item, &note->place, place_fields);
        cJSON_AddItemToArray(notes, item);
    }
    return object;
}

/* It fills in what it can, and returns whether that is all. */
static bool unpack_fields(const cJSON *object, void *into, const struct packed_field *field)
{
    bool is_whole = true;
    for (; field->name; field++) {
        const cJSON *value = json_member(object, field->name);
        void *member = (char *)into + field->offset;
        if (field->type == PACKED_FLAG)
            *(bool *)member = cJSON_IsTrue(value);
        else if (field->type == PACKED_NUMBER && cJSON_IsNumber(value))
            *(uint32_t *)member = (uint32_t)CLAMP(value->valuedouble, 0, UINT32_MAX);
        else if (field->type != PACKED_NUMBER && cJSON_IsString(value))
            *(char **)member = field->type >= PACKED_NAME ? g_ref_string_new(value->valuestring)
                                                          : g_strdup(value->valuestring);
        else
            is_whole &= field->type == PACKED_TEXT_OR_NULL || field->type == PACKED_NAME_OR_NULL;
    }
    return is_whole;
}

static struct span text_at(const cJSON *object, const char *name)
{
    const char *text = json_text(object, name);
    return span_of(text ? text : "");
}

struct finding *finding_unpack(const cJSON *packed, const struct rule *(*find)(struct span name))
{
    const struct rule *rule = find(text_at(packed, "rule"));
    const struct target *target = target_find(text_at(packed, "target"));
    if (!rule || !target)
        return NULL;
    struct finding *finding = finding_new_empty(rule, target);
    bool is_whole = unpack_fields(packed, finding, finding_fields) &&
                    unpack_fields(packed, &finding->place, place_fields) &&
                    finding->severity <= SEVERITY_ERROR;
    const cJSON *item;
    cJSON_ArrayForEach(item, json_member(packed, "notes"))
    {
        struct note note = {0};
        is_whole &= unpack_fields(item, &note, note_fields) && unpack_fields(item, &note.place, place_fields);
        g_array_append_val(finding->notes, note);
    }
    if (!is_whole)
        g_clear_pointer(&finding, finding_free);
    return finding;
}
