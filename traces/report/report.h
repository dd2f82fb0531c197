/* A report of findings, in any format. It keeps only what it will show, so its size does not follow that of
 * the input. */
#pragma once

#include "base/problem.h"
#include "isa/omission.h"
#include "traces/report/groups.h"
#include "traces/report/verdict.h"
#include "traces/status.h"

#include <cJSON.h>

/* The findings of one rule and severity. */
struct rule_tally {
    const struct rule *rule;
    enum severity severity;
    uint64_t findings, kernels, shown, unlisted, last_kernel;
};

struct report {
    struct report_totals totals;
    enum exit_status status;

    /* Options, to be set before anything is added. */
    const struct report_format *format;
    void (*write)(struct span text, void *context);
    void *context;
    gboolean colour, strict, lists_verdicts;
    gboolean lists_all; /* Nothing is folded, and a format's own limit is lifted. */
    int max_findings;   /* Negative for no limit. */
    const struct rule *(*rule_at)(unsigned index); /* NULL past the last. SARIF needs it. */

    /* For the formats. */
    GString *out;
    uint64_t written;             /* Findings. */
    GArray *tallies;              /* struct rule_tally */
    GArray *omissions;            /* struct omission */
    GString *verdicts, *problems; /* Items of JSON lists that come after the findings. */
    void *state;                  /* The format's own, from `begin` to `end`. */

    /* A count is known only at the end, so groups are held until then, and so is all text after the first. */
    bool has_begun;
    struct grouping grouping;
    GSequence *held;    /* struct held_group, those most worth showing first. */
    GHashTable *by_key; /* The same, for those that have a key. */
    uint64_t next_order;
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
    void (*group)(struct report *report, const struct finding_group *group);
    void (*verdict)(struct report *report, const struct verdict *verdict); /* After its findings. */
    void (*problem)(struct report *report, const struct problem *problem);
    void (*end)(struct report *report, const struct report_figures *figures);
    enum folding folding;
    unsigned most_groups; /* That its reader takes; 0 for any number. */
    /* Its reader takes commands from standard error too, so a problem's raw text must not go there. */
    bool keeps_problems;
};

extern const struct report_format report_as_text, report_as_github, report_as_json, report_as_sarif;

/* `write` gets the report piece by piece. */
void report_init(struct report *report, const struct report_format *format,
                 void (*write)(struct span text, void *context), void *context);
void report_clear(struct report *report);

void report_add(struct report *report, const struct verdict *verdict);
void report_add_problems(struct report *report, const struct problems *problems);
void report_add_omissions(struct report *report, const GArray *omissions);
/* `figures` may be NULL. */
void report_end(struct report *report, const struct report_figures *figures);

/* For a format's `end`: writes `out` and then a long list, without copying it. */
void report_write_list(struct report *report, const GString *list);
