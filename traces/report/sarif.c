/* SARIF 2.1.0. */
#include "traces/report/report.h"

#include "base/json.h"
#include "traces/finding_text.h"
#include "traces/kernel_names.h"
#include "traces/report/identity.h"
#include "traces/report/omissions.h"
#include "traces/user_source.h"

#include <inttypes.h>

/* GitHub's code scanning refuses a run with more. */
enum { MOST_RESULTS = 25000 };

struct sarif_log {
    GString *addresses;        /* The items of the run's list: one for each function in a binary. */
    GHashTable *address_index; /* By digest, from 1. */
    GHashTable *fingerprints;  /* How often each has been given. */
};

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

static unsigned function_address(struct sarif_log *log, const struct place *place,
                                 const struct target *target)
{
    g_autofree char *key = digest_of(g_strdup_printf("%s\n%s\n%s\n%u", place->file, target->name,
                                                     place->function, place->address - place->offset));
    unsigned index = GPOINTER_TO_UINT(g_hash_table_lookup(log->address_index, key));
    if (index)
        return index - 1;
    index = g_hash_table_size(log->address_index);
    g_hash_table_insert(log->address_index, g_steal_pointer(&key), GUINT_TO_POINTER(index + 1));
    cJSON *address = cJSON_CreateObject();
    cJSON_AddNumberToObject(address, "index", index);
    cJSON_AddStringToObject(address, "name", place->function);
    cJSON_AddStringToObject(address, "kind", "function");
    cJSON_AddNumberToObject(address, "absoluteAddress", place->address - place->offset);
    json_append_item(log->addresses, index == 0, address);
    return index;
}

static void add_place(struct sarif_log *log, cJSON *location, const struct place *place,
                      const struct target *target)
{
    uint32_t column = place->line ? g_utf8_strlen(place->text, place->column - 1) + 1 : 0;
    add_physical_location(location, place->file, place->line, column);
    if (!place->function)
        return;
    cJSON *address = cJSON_AddObjectToObject(cJSON_GetObjectItem(location, "physicalLocation"), "address");
    cJSON_AddNumberToObject(address, "parentIndex", function_address(log, place, target));
    cJSON_AddNumberToObject(address, "offsetFromParent", place->offset);
    cJSON_AddNumberToObject(address, "relativeAddress", place->offset);
}

static void add_origin(cJSON *location, const struct place *place)
{
    g_autofree char *path = source_path_for_user(place->origin_file);
    add_physical_location(location, path, place->origin_line, place->origin_column);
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
    struct sarif_log log = {g_string_new(NULL), g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    report->state = g_memdup2(&log, sizeof log);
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

/* What stays the same when lines move, and for compiled code, when registers are allotted anew. */
static char *identity_of(const struct finding *finding)
{
    const struct place *place = &finding->place;
    if (place_has_source(place)) {
        g_autofree char *path = source_path_for_user(place->origin_file),
                        *line = source_quote(place->origin_file, place->origin_line);
        return g_strdup_printf("%s\n%s\n%.*s\n%s", finding->rule->name, path,
                               SPAN_ARGS(kernel_name_family(finding->kernel)), line ? g_strstrip(line) : "");
    }
    g_autofree char *file = path_without_version(place->file),
                    *instruction = instruction_plainly(place->instruction);
    return g_strdup_printf("%s\n%s\n%s\n%s\n%s", finding->rule->name, file, finding->target->name,
                           finding->kernel, instruction);
}

static void add_fingerprints(struct sarif_log *log, cJSON *result, const struct finding *finding)
{
    char *digest = digest_of(identity_of(finding));
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(log->fingerprints, digest)) + 1;
    g_autofree char *value = g_strdup_printf("%s:%u", digest, number);
    g_hash_table_insert(log->fingerprints, digest, GUINT_TO_POINTER(number));
    cJSON *fingerprints = cJSON_AddObjectToObject(result, "partialFingerprints");
    cJSON_AddStringToObject(fingerprints, "wavesim/v1", value);
    /* GitHub reads only this one. Its uploader works it out where there is a line, and objects to another. */
    if (finding->place.function && !place_has_source(&finding->place))
        cJSON_AddStringToObject(fingerprints, "primaryLocationLineHash", value);
}

static cJSON *add_related(cJSON *list, const char *message)
{
    cJSON *location = json_add_row(list);
    cJSON_AddNumberToObject(location, "id", cJSON_GetArraySize(list) - 1);
    add_message(location, message);
    return location;
}

static void add_locations(struct sarif_log *log, cJSON *result, const struct finding *finding)
{
    const struct place *place = &finding->place;
    cJSON *location = json_add_row(cJSON_AddArrayToObject(result, "locations"));
    cJSON *related = cJSON_AddArrayToObject(result, "relatedLocations");
    if (place_has_source(place))
        add_origin(location, place);
    if (place->statement != NO_STATEMENT)
        add_place(log, place_has_source(place) ? add_related(related, place->instruction) : location, place,
                  finding->target);
    cJSON *function = json_add_row(cJSON_AddArrayToObject(location, "logicalLocations"));
    cJSON_AddStringToObject(function, "name", finding->kernel);
    cJSON_AddStringToObject(function, "kind", "function");

    for (unsigned i = 0; i < finding->notes->len; i++) {
        const struct note *note = &g_array_index(finding->notes, struct note, i);
        if (place_has_source(&note->place))
            add_origin(add_related(related, note->message), &note->place);
        else
            add_place(log, add_related(related, note->message), &note->place, finding->target);
    }
    if (place->origin_is_macro)
        add_origin(add_related(related, place_origin_words(place)), place);
}

static void write_result(struct report *report, const struct finding_group *group)
{
    const struct finding *finding = group->first;
    cJSON *result = cJSON_CreateObject();
    cJSON_AddStringToObject(result, "ruleId", finding->rule->name);
    cJSON_AddStringToObject(result, "level", severity_name(finding->severity));
    g_autoptr(GString) message = g_string_new(finding->message);
    if (group->count > 1) {
        group_describe(group, g_string_append(message, "; "));
        cJSON_AddNumberToObject(result, "occurrenceCount", (double)group->count);
    }
    add_message(result, message->str);
    add_locations(report->state, result, finding);
    add_fingerprints(report->state, result, finding);
    cJSON_AddStringToObject(cJSON_AddObjectToObject(result, "properties"), "target", finding->target->name);
    json_append_item(report->out, report->written == 0, result);
}

static void notify(GString *list, const char *level, const struct problem *problem)
{
    cJSON *notification = cJSON_CreateObject();
    cJSON_AddStringToObject(notification, "level", level);
    add_message(notification, problem->message);
    if (problem->file)
        add_physical_location(json_add_row(cJSON_AddArrayToObject(notification, "locations")), problem->file,
                              problem->line, 0);
    json_append_item(list, list->len == 0, notification);
}

static void keep_assumption(struct report *report, const struct verdict *verdict)
{
    g_autofree char *message = verdict_assumption(verdict);
    notify(report->verdicts, "note", &(struct problem){.file = verdict->file, .message = message});
}

static void keep_problem(struct report *report, const struct problem *problem)
{
    notify(report->problems, "error", problem);
}

static void tell_what_is_left_out(struct report *report)
{
    g_autoptr(GString) message = g_string_new(NULL);
    g_string_printf(message, "%" PRIu64 " findings are left out, to keep within %" PRIu64 " results:",
                    report->totals.unlisted, report->written);
    for (unsigned i = 0; i < report->tallies->len; i++) {
        const struct rule_tally *tally = &g_array_index(report->tallies, struct rule_tally, i);
        if (tally->unlisted)
            g_string_append_printf(message, " %" PRIu64 " of %s (%s),", tally->unlisted, tally->rule->name,
                                   severity_name(tally->severity));
    }
    g_string_append(g_string_truncate(message, message->len - 1), ". --format json lists them all.");
    notify(report->problems, "warning", &(struct problem){.message = message->str});
}

static void tell_what_was_not_read(struct report *report)
{
    g_autoptr(GArray) undecided = omissions_undecided(report->omissions);
    for (unsigned i = 0; i < undecided->len; i++) {
        const struct omission *omission = &g_array_index(undecided, struct omission, i);
        notify(report->problems, "warning",
               &(struct problem){.file = (char *)omission->file, .message = (char *)omission->reason});
    }
    g_autoptr(GString) rest = g_string_new(NULL);
    omissions_describe_rest(report->omissions, rest);
    if (rest->len)
        notify(report->verdicts, "note", &(struct problem){.message = g_strchomp(rest->str)});
}

static void end(struct report *report, G_GNUC_UNUSED const struct report_figures *figures)
{
    g_autofree struct sarif_log *log = report->state;
    tell_what_was_not_read(report);
    if (report->totals.unlisted)
        tell_what_is_left_out(report);
    g_string_append(report->out, "],\n\"addresses\": [");
    report_write_list(report, log->addresses);
    g_string_append_printf(
        report->out,
        "],\n\"invocations\": [{\"executionSuccessful\": %s, \"toolExecutionNotifications\": [%s], "
        "\"toolConfigurationNotifications\": [%s]}]}]}\n",
        report->status == STATUS_BAD_INPUT ? "false" : "true", report->problems->str, report->verdicts->str);
    g_string_free(log->addresses, TRUE);
    g_hash_table_unref(log->address_index);
    g_hash_table_unref(log->fingerprints);
}

const struct report_format report_as_sarif = {.begin = begin,
                                              .assumed_target = keep_assumption,
                                              .group = write_result,
                                              .problem = keep_problem,
                                              .end = end,
                                              .folding = FOLD_SOURCE_LINES,
                                              .most_groups = MOST_RESULTS};
