#include "sim/check/verdicts.h"

void verdicts_add(GArray *verdicts, const struct program *program, const GArray *reports,
                  const struct policy *policy, struct problems *problems)
{
    policy_check_comments(program, problems);
    for (unsigned i = 0; i < reports->len; i++) {
        struct function_report *report = &g_array_index(reports, struct function_report, i);
        struct verdict verdict = verdict_new(program, report->function, report->findings);
        verdict.notes_assumption = program->target_assumed && verdicts->len == 0;
        verdict.instructions = report->instructions;
        verdict.allowed = policy_apply(policy, program, verdict.findings);
        g_array_append_val(verdicts, verdict);
    }
}

void check_verdicts(const struct program *program, const struct check_options *options,
                    const struct policy *policy, GArray *verdicts, struct problems *problems)
{
    g_autoptr(GArray) reports = check_program(program, options);
    verdicts_add(verdicts, program, reports, policy, problems);
}
