#include "traces/report/report.h"

#include "base/json.h"
#include "traces/finding_json.h"

static void begin(struct report *report)
{
    g_string_append(report->out, "{\"version\": 1, \"findings\": [");
}

static void write_finding(struct report *report, const struct finding_group *group)
{
    json_append_item(report->out, report->written == 0, finding_to_json(group->first));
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

static void write_omissions(struct report *report)
{
    static const char *const kinds[] = {[OMISSION_UNKNOWN_TARGET] = "unknown-target",
                                        [OMISSION_OTHER_TARGET] = "other-target",
                                        [OMISSION_EXCLUDED] = "excluded",
                                        [OMISSION_NO_CODE] = "no-code"};
    for (unsigned i = 0; i < report->omissions->len; i++) {
        const struct omission *omission = &g_array_index(report->omissions, struct omission, i);
        cJSON *object = cJSON_CreateObject();
        cJSON_AddStringToObject(object, "file", omission->file);
        cJSON_AddStringToObject(object, "kind", kinds[omission->kind]);
        cJSON_AddStringToObject(object, "target", omission->target);
        cJSON_AddStringToObject(object, "message", omission->reason);
        cJSON_AddNumberToObject(object, "members", omission->members);
        cJSON_AddNumberToObject(object, "kernels", omission->kernels);
        json_append_item(report->out, i == 0, object);
    }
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
        {"unlisted", totals->unlisted},   {"undecided_in_baseline", totals->undecided_in_baseline},
        {"not_read", totals->not_read},
    };
    cJSON *summary = cJSON_CreateObject();
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        cJSON_AddNumberToObject(summary, fields[i].name, (double)fields[i].value);
    g_string_append(report->out, "],\n\"verdicts\": [");
    report_write_list(report, report->verdicts);
    g_string_append_printf(report->out, "],\n\"unreadable\": [%s],\n\"not_read\": [", report->problems->str);
    write_omissions(report);
    g_string_append(report->out, "],\n\"summary\":");
    json_append_item(report->out, true, summary);
    for (const cJSON *member = figures ? figures->json->child : NULL; member; member = member->next) {
        g_string_append_printf(report->out, ",\n\"%s\":", member->string);
        json_append_item(report->out, true, cJSON_Duplicate(member, true));
    }
    g_string_append(report->out, "}\n");
}

const struct report_format report_as_json = {
    .begin = begin, .group = write_finding, .verdict = keep_verdict, .problem = keep_problem, .end = end};
