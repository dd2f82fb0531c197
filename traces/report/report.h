/* The output of `check`, written piece by piece so that a long run neither waits nor holds it all. */
#pragma once

#include "base/problem.h"
#include "traces/report/verdict.h"

#include <cJSON.h>

struct report {
    const struct report_format *format;
    GString *out; /* The caller takes text out of this whenever it likes. */
    bool colour, lists_verdicts;
    const struct rule *(*rule_at)(unsigned index); /* NULL past the last. */

    /* For the formats. */
    bool has_finding;
    GString *verdicts, *problems; /* Items of JSON lists that come after the findings. */
};

/* A step that a format does not need is NULL. */
struct report_format {
    void (*begin)(struct report *report);
    void (*assumed_target)(struct report *report, const struct verdict *verdict);
    void (*finding)(struct report *report, const struct finding *finding);
    void (*verdict)(struct report *report, const struct verdict *verdict); /* After its findings. */
    void (*problem)(struct report *report, const struct problem *problem);
    void (*end)(struct report *report, const struct check_totals *totals);
    /* Its reader takes commands from standard error too, so a problem's raw text must not go there. */
    bool keeps_problems;
};

extern const struct report_format report_as_text, report_as_github, report_as_json, report_as_sarif;

/* Appends an item to the text of a JSON list, and deletes it. */
void report_append_item(GString *list, bool is_first, cJSON *item);
