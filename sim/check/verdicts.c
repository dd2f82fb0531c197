#include "sim/check/verdicts.h"

void check_verdicts(const struct program *program, const struct check_options *options,
                    const struct policy *policy, GArray *verdicts, struct problems *problems)
{
    policy_check_comments(program, problems);
    g_autoptr(GArray) reports = check_program(program, options);
    for (unsigned i = 0; i < reports->len; i++) {
        struct function_report *report = &g_array_index(reports, struct function_report, i);
        struct verdict verdict = {
            .file = text_printable(span_of(program->path)),
            .kernel = text_printable(span_of(report->function->title)),
            .member = program->member ? text_printable(span_of(program->member)) : NULL,
            .target = program->target,
            .target_assumed = program->target_assumed,
            .instructions = report->instructions,
            .findings = g_ptr_array_ref(report->findings),
        };
        verdict.allowed = policy_apply(policy, program, verdict.findings);
        g_array_append_val(verdicts, verdict);
    }
}
