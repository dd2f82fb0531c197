/* A report of findings, written piece by piece so that a long check neither waits nor holds it all. */
#pragma once

#include "traces/report/baseline.h"
#include "traces/report/verdict.h"
#include "traces/status.h"

#include <cJSON.h>

struct report {
    const struct report_format *format;
    GString *out; /* The caller takes text out of this whenever it likes. */
    struct report_totals totals;
    enum exit_status status;

    /* Options, to be set before anything is added. */
    gboolean colour, strict, lists_verdicts;
    int max_findings;                              /* Negative for no limit. */
    struct baseline *accepted, *recorded;          /* Owned; either may be NULL. */
    const struct rule *(*rule_at)(unsigned index); /* NULL past the last. SARIF needs it. */

    bool has_begun;
    uint64_t listed;              /* Findings. */
    GString *verdicts, *problems; /* Items of JSON lists that come after the findings. */
};

/* What an engine has measured, to follow its findings. */
struct report_figures {
    const char *text;  /* In place of the totals. */
    const cJSON *json; /* Its members join the report's. */
};

/* A step that a format does not need is NULL. */
struct report_format {
    void (*begin)(struct report *report);
    void (*assumed_target)(struct report *report, const struct verdict *verdict);
    void (*finding)(struct report *report, const struct finding *finding);
    void (*verdict)(struct report *report, const struct verdict *verdict); /* After its findings. */
    void (*problem)(struct report *report, const struct problem *problem);
    void (*end)(struct report *report, const struct report_figures *figures);
    /* Its reader takes commands from standard error too, so a problem's raw text must not go there. */
    bool keeps_problems;
};

extern const struct report_format report_as_text, report_as_github, report_as_json, report_as_sarif;

void report_init(struct report *report, const struct report_format *format);
void report_clear(struct report *report);

/* Takes what a baseline accepts out of the verdict. */
void report_add(struct report *report, struct verdict *verdict);
void report_add_problems(struct report *report, const struct problems *problems);
/* `figures` may be NULL. */
void report_end(struct report *report, const struct report_figures *figures);
