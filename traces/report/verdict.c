#include "traces/report/verdict.h"

struct verdict verdict_new(const struct program *program, const struct function *function,
                           GPtrArray *findings)
{
    return (struct verdict){
        .file = text_printable(span_of(program->path)),
        .kernel = text_printable(span_of(function->title)),
        .member = program->member ? text_printable(span_of(program->member)) : NULL,
        .target = program->target,
        .target_assumed = program->target_assumed,
        .instructions = function->end - function->first,
        .findings = g_ptr_array_ref(findings),
    };
}

void verdict_clear(struct verdict *verdict)
{
    g_free(verdict->file);
    g_free(verdict->kernel);
    g_free(verdict->member);
    g_ptr_array_unref(verdict->findings);
}

GArray *verdicts_new(void)
{
    GArray *verdicts = g_array_new(FALSE, FALSE, sizeof(struct verdict));
    g_array_set_clear_func(verdicts, (GDestroyNotify)verdict_clear);
    return verdicts;
}

const char *verdict_word(const struct verdict *verdict)
{
    if (findings_count(verdict->findings, SEVERITY_ERROR))
        return "error";
    if (findings_count(verdict->findings, SEVERITY_UNDECIDED))
        return "undecided";
    if (findings_count(verdict->findings, SEVERITY_WARNING))
        return "warning";
    return verdict->is_undecided_in_baseline ? "accepted" : "clean";
}

char *verdict_assumption(const struct verdict *verdict)
{
    return g_strdup_printf("it names no target, so %s is assumed", verdict->target->name);
}

void report_totals_add(struct report_totals *totals, const struct verdict *verdict)
{
    totals->kernels++;
    totals->instructions += verdict->instructions;
    totals->errors += findings_count(verdict->findings, SEVERITY_ERROR);
    totals->warnings += findings_count(verdict->findings, SEVERITY_WARNING);
    totals->notes += findings_count(verdict->findings, SEVERITY_NOTE);
    totals->undecided += findings_count(verdict->findings, SEVERITY_UNDECIDED) > 0;
    totals->allowed += verdict->allowed;
    totals->in_baseline += verdict->in_baseline;
    totals->undecided_in_baseline += verdict->is_undecided_in_baseline;
}
