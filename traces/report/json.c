#include "traces/report/report.h"

#include "traces/finding_json.h"

static void begin(struct report *report)
{
    g_string_append(report->out, "{\"version\": 1, \"findings\": [");
}

static void write_finding(struct report *report, const struct finding *finding)
{
    json_append_item(report->out, report->listed == 0, finding_to_json(finding));
}

static void keep_verdict(struct report *report, const struct verdict *verdict)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "file", verdict->file);
    if (verdict->member)
        cJSON_AddStringToObject(object, "member", verdict->member);
    cJSON_AddStringToObject(object, "kernel", verdict->kernel);
    cJSON_AddStringToObject(object, "target", verdict->target->name);
    cJSON_AddBoolToObject(object, "target_assumed", verdict->target_assumed);
    cJSON_AddNumberToObject(object, "instructions", verdict->instructions);
    cJSON_AddStringToObject(object, "verdict", verdict_word(verdict));
    json_append_item(report->verdicts, report->verdicts->len == 0, object);
}

static void keep_problem(struct report *report, const struct problem *problem)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "file", problem->file);
    cJSON_AddNumberToObject(object, "line", problem->line);
    cJSON_AddStringToObject(object, "message", problem->message);
    json_append_item(report->problems, report->problems->len == 0, object);
}

static void end(struct report *report, const struct report_figures *figures)
{
    const struct report_totals *totals = &report->totals;
    const struct {
        const char *name;
        uint64_t value;
    } fields[] = {
        {"kernels", totals->kernels},     {"instructions", totals->instructions},
        {"errors", totals->errors},       {"warnings", totals->warnings},
        {"undecided", totals->undecided}, {"notes", totals->notes},
        {"allowed", totals->allowed},     {"in_baseline", totals->in_baseline},
        {"unlisted", totals->unlisted},
    };
    cJSON *summary = cJSON_CreateObject();
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        cJSON_AddNumberToObject(summary, fields[i].name, (double)fields[i].value);
    g_string_append_printf(report->out, "],\n\"verdicts\": [%s],\n\"unreadable\": [%s],\n\"summary\":",
                           report->verdicts->str, report->problems->str);
    json_append_item(report->out, true, summary);
    for (const cJSON *member = figures ? figures->json->child : NULL; member; member = member->next) {
        g_string_append_printf(report->out, ",\n\"%s\":", member->string);
        json_append_item(report->out, true, cJSON_Duplicate(member, true));
    }
    g_string_append(report->out, "}\n");
}

const struct report_format report_as_json = {
    .begin = begin, .finding = write_finding, .verdict = keep_verdict, .problem = keep_problem, .end = end};
