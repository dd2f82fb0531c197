/* What the reports on litmus files and on kernels have in common. */
#pragma once

#include "sim/litmus/explain/witness.h"
#include "sim/litmus/report/report.h"
#include "sim/litmus/search/exploration.h"

struct test_reporter {
    const struct litmus_request *request;
    const struct exploration *exploration;
    struct litmus_report *report;
    GString *out;                  /* For explanations. */
    const struct witness *witness; /* Of a kernel's fault, which its finding has needed already. */
};

struct litmus_report report_new(void);

/* Each writes its section, if there is one and the request asks for it, and sets the report's flags. */
void report_findings(const struct test_reporter *reporter);
void report_witness(const struct test_reporter *reporter);
void report_edits(const struct test_reporter *reporter);

/* For a request that emits. */
void report_text(struct litmus_report *report, GBytes *text);
