#include "traces/finding_json.h"

static void add_place(cJSON *object, const struct place *place)
{
    cJSON_AddStringToObject(object, "file", place->file);
    cJSON_AddNumberToObject(object, "line", place->line);
    cJSON_AddNumberToObject(object, "column", place->column);
    cJSON_AddStringToObject(object, "instruction", place->instruction);
    if (place->function)
        cJSON_AddNumberToObject(object, "offset", place->offset);
    if (place->origin_file) {
        cJSON *source = cJSON_AddObjectToObject(object, "source");
        cJSON_AddStringToObject(source, "file", place->origin_file);
        cJSON_AddNumberToObject(source, "line", place->origin_line);
        cJSON_AddNumberToObject(source, "column", place->origin_column);
    }
}

cJSON *finding_to_json(const struct finding *finding)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "rule", finding->rule->name);
    cJSON_AddStringToObject(object, "severity", severity_name(finding->severity));
    add_place(object, &finding->place);
    cJSON_AddStringToObject(object, "kernel", finding->kernel);
    cJSON_AddStringToObject(object, "target", finding->target->name);
    cJSON_AddStringToObject(object, "message", finding->message);
    if (finding->distance)
        cJSON_AddNumberToObject(object, "distance", finding->distance);
    if (finding->has_seed)
        cJSON_AddNumberToObject(object, "seed", finding->seed);
    if (finding->repeats)
        cJSON_AddNumberToObject(object, "repeats", finding->repeats);
    if (finding->mend)
        cJSON_AddStringToObject(object, "mend", finding->mend);
    cJSON *notes = cJSON_AddArrayToObject(object, "notes");
    for (unsigned i = 0; i < finding->notes->len; i++) {
        const struct note *note = &g_array_index(finding->notes, struct note, i);
        cJSON *item = cJSON_CreateObject();
        add_place(item, &note->place);
        cJSON_AddStringToObject(item, "message", note->message);
        cJSON_AddItemToArray(notes, item);
    }
    return object;
}
