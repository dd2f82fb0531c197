/* SARIF 2.1.0. */
#include "traces/report/report.h"

#include "traces/finding_json.h"
#include "traces/finding_text.h"

static void add_text(cJSON *object, const char *name, const char *text)
{
    cJSON_AddStringToObject(cJSON_AddObjectToObject(object, name), "text", text);
}

/* In a message, braces stand for arguments and "](" for a link, so both are escaped. */
static void add_message(cJSON *object, const char *text)
{
    g_autoptr(GString) escaped = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        bool opens_link = *at == ']' && at[1] == '(';
        if (opens_link || *at == '{' || *at == '}')
            g_string_append_c(escaped, opens_link ? '\\' : *at);
        g_string_append_c(escaped, *at);
    }
    add_text(object, "message", escaped->str);
}

static cJSON *append_object(cJSON *list)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(list, object);
    return object;
}

static void add_physical_location(cJSON *location, const char *file, uint32_t line, uint32_t column)
{
    cJSON *physical = cJSON_AddObjectToObject(location, "physicalLocation");
    g_autofree char *path = g_uri_escape_string(file, "/", FALSE);
    g_autofree char *uri = g_strconcat(g_path_is_absolute(file) ? "file://" : "", path, NULL);
    cJSON_AddStringToObject(cJSON_AddObjectToObject(physical, "artifactLocation"), "uri", uri);
    if (!line)
        return;
    cJSON *region = cJSON_AddObjectToObject(physical, "region");
    cJSON_AddNumberToObject(region, "startLine", line);
    if (column)
        cJSON_AddNumberToObject(region, "startColumn", column);
}

static void add_place(cJSON *location, const struct place *place)
{
    uint32_t column = place->line ? g_utf8_strlen(place->text, place->column - 1) + 1 : 0;
    add_physical_location(location, place->file, place->line, column);
    if (!place->function)
        return;
    cJSON *address = cJSON_AddObjectToObject(cJSON_GetObjectItem(location, "physicalLocation"), "address");
    cJSON_AddStringToObject(address, "name", place->function);
    cJSON_AddNumberToObject(address, "relativeAddress", place->offset);
}

static cJSON *describe_rule(const struct rule *rule)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "id", rule->name);
    add_text(object, "shortDescription", rule->summary);
    add_text(object, "help", rule->explanation);
    cJSON_AddStringToObject(cJSON_AddObjectToObject(object, "defaultConfiguration"), "level",
                            severity_name(rule->severity));
    return object;
}

static void begin(struct report *report)
{
    g_string_append(
        report->out,
        "{\"$schema\": "
        "\"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json\",\n"
        "\"version\": \"2.1.0\", \"runs\": [{\"columnKind\": \"unicodeCodePoints\",\n"
        "\"tool\": {\"driver\": {\"name\": \"wavesim\", \"version\": \"" WAVESIM_VERSION "\", \"rules\": [");
    for (unsigned i = 0; report->rule_at(i); i++)
        json_append_item(report->out, i == 0, describe_rule(report->rule_at(i)));
    g_string_append(report->out, "]}},\n\"results\": [");
}

static void write_finding(struct report *report, const struct finding *finding)
{
    cJSON *result = cJSON_CreateObject();
    cJSON_AddStringToObject(result, "ruleId", finding->rule->name);
    cJSON_AddStringToObject(result, "level", severity_name(finding->severity));
    add_message(result, finding->message);
    cJSON *location = append_object(cJSON_AddArrayToObject(result, "locations"));
    add_place(location, &finding->place);
    cJSON *function = append_object(cJSON_AddArrayToObject(location, "logicalLocations"));
    cJSON_AddStringToObject(function, "name", finding->kernel);
    cJSON_AddStringToObject(function, "kind", "function");

    cJSON *related = cJSON_AddArrayToObject(result, "relatedLocations");
    for (unsigned i = 0; i < finding->notes->len + (finding->place.origin_file != NULL); i++) {
        const struct note *note =
            i < finding->notes->len ? &g_array_index(finding->notes, struct note, i) : NULL;
        location = append_object(related);
        cJSON_AddNumberToObject(location, "id", i);
        if (note)
            add_place(location, &note->place);
        else
            add_physical_location(location, finding->place.origin_file, finding->place.origin_line,
                                  finding->place.origin_column);
        add_message(location, note ? note->message : place_origin_words(&finding->place));
    }
    cJSON_AddStringToObject(cJSON_AddObjectToObject(result, "properties"), "target", finding->target->name);
    json_append_item(report->out, report->listed == 0, result);
}

static void notify(GString *list, const char *level, const struct problem *problem)
{
    cJSON *notification = cJSON_CreateObject();
    cJSON_AddStringToObject(notification, "level", level);
    add_message(notification, problem->message);
    add_physical_location(append_object(cJSON_AddArrayToObject(notification, "locations")), problem->file,
                          problem->line, 0);
    json_append_item(list, list->len == 0, notification);
}

static void keep_assumption(struct report *report, const struct verdict *verdict)
{
    g_autofree char *message = g_strdup_printf("it names no target, so %s is assumed", verdict->target->name);
    notify(report->verdicts, "note", &(struct problem){.file = verdict->file, .message = message});
}

static void keep_problem(struct report *report, const struct problem *problem)
{
    notify(report->problems, "error", problem);
}

static void end(struct report *report, G_GNUC_UNUSED const struct report_figures *figures)
{
    const struct report_totals *totals = &report->totals;
    g_string_append_printf(
        report->out,
        "],\n\"invocations\": [{\"executionSuccessful\": %s, \"toolExecutionNotifications\": [%s], "
        "\"toolConfigurationNotifications\": [%s]}]}]}\n",
        report->problems->len || totals->kernels == 0 ? "false" : "true", report->problems->str,
        report->verdicts->str);
}

const struct report_format report_as_sarif = {.begin = begin,
                                              .assumed_target = keep_assumption,
                                              .finding = write_finding,
                                              .problem = keep_problem,
                                              .end = end};
