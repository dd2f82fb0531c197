#include "api/wavesim.h"

#include "isa/input.h"
#include "sim/check/verdicts.h"
#include "traces/finding_text.h"
#include "traces/report/report.h"
#include "traces/status.h"

struct result {
    struct wavesim_result shown; /* First, so that the caller's pointer is ours. */
    GArray *verdicts;            /* They own the strings of `findings`. */
    GArray *findings;            /* struct wavesim_finding */
    GString *text;
};

struct session {
    struct input_options input;
    struct check_options options;
    struct policy policy;
    struct problems problems;
    GArray *definitions, *verdicts;
};

/* Returns a complaint that the caller frees, or NULL. */
static char *adopt_options(struct session *session, const struct wavesim_options *options)
{
    const struct target *target = options->target ? target_find(span_of(options->target)) : NULL;
    if (options->target && !target)
        return target_complaint(span_of(options->target));
    for (const struct wavesim_symbol *symbol = options->symbols; symbol && symbol->name; symbol++)
        g_array_append_vals(session->definitions, &(struct definition){symbol->name, symbol->value}, 1);
    session->input = (struct input_options){
        .target = target,
        .include_folders = options->include_folders,
        .definitions = (const struct definition *)session->definitions->data,
        .definition_count = session->definitions->len,
        .llvm = options->llvm,
        .wave64 = options->wave64,
    };
    session->options = (struct check_options){.precise_memory = options->precise_memory,
                                              .slack = options->slack,
                                              .threads = MIN(options->threads, g_get_num_processors()),
                                              .kernels = options->kernels};
    return policy_read(&session->policy, options->allowed, options->severities);
}

static bool judge(struct program *program, void *context)
{
    struct session *session = context;
    check_verdicts(program, &session->options, &session->policy, session->verdicts, &session->problems);
    program_free(program);
    return true;
}

static void judge_buffer(struct session *session, const char *name, const void *code, size_t size)
{
    /* A copy, since the caller's bytes need not be aligned as ELF's are. */
    g_autoptr(GBytes) bytes = g_bytes_new(code, code ? size : 0);
    input_read_bytes(name, bytes, &session->input, judge, session, &session->problems);
    if (session->verdicts->len == 0 && session->problems.count == 0)
        problems_add(&session->problems, name, "nothing was checked: no kernel matches the options");
}

static struct wavesim_finding show_finding(const struct finding *finding)
{
    static const enum wavesim_severity severities[] = {[SEVERITY_NOTE] = WAVESIM_NOTE,
                                                       [SEVERITY_UNDECIDED] = WAVESIM_NOTE,
                                                       [SEVERITY_WARNING] = WAVESIM_WARNING,
                                                       [SEVERITY_ERROR] = WAVESIM_ERROR};
    return (struct wavesim_finding){
        .rule = finding->rule->name,
        .severity = severities[finding->severity],
        .kernel = finding->kernel,
        .target = finding->target->name,
        .file = finding->place.file,
        .line = finding->place.line,
        .column = finding->place.column,
        .offset = finding->place.offset,
        .instruction = finding->place.instruction,
        .message = finding->message,
        .mend = finding->mend,
    };
}

static void show_verdicts(struct result *result, const struct problems *problems, bool strict)
{
    struct report report = {&report_as_text, result->text};
    struct check_totals totals = {0};
    enum exit_status status = problems->count ? STATUS_BAD_INPUT : STATUS_CLEAN;
    for (unsigned i = 0; i < result->verdicts->len; i++) {
        const struct verdict *verdict = &g_array_index(result->verdicts, struct verdict, i);
        if (i == 0 && verdict->target_assumed)
            report.format->assumed_target(&report, verdict);
        for (unsigned k = 0; k < verdict->findings->len; k++) {
            struct wavesim_finding shown = show_finding(verdict->findings->pdata[k]);
            g_array_append_val(result->findings, shown);
            report.format->finding(&report, verdict->findings->pdata[k]);
        }
        check_totals_add(&totals, verdict);
        status = status_combine(status, status_of_findings(verdict->findings, strict));
    }
    problems_write_text(problems, false, result->text);
    report.format->end(&report, &totals);
    result->shown = (struct wavesim_result){
        .status = (enum wavesim_status)status,
        .text = result->text->str,
        .kernel_count = totals.kernels,
        .instruction_count = totals.instructions,
        .finding_count = result->findings->len,
        .findings = (const struct wavesim_finding *)result->findings->data,
    };
}

struct wavesim_result *wavesim_check(const void *code, size_t size, const char *name,
                                     const struct wavesim_options *options)
{
    static const struct wavesim_options defaults;
    options = options ? options : &defaults;
    name = name ? name : "<buffer>";

    struct result *result = g_new(struct result, 1);
    *result = (struct result){.verdicts = verdicts_new(),
                              .findings = g_array_new(FALSE, FALSE, sizeof(struct wavesim_finding)),
                              .text = g_string_new(NULL)};
    g_autoptr(GArray) definitions = g_array_new(FALSE, FALSE, sizeof(struct definition));
    struct session session = {.definitions = definitions, .verdicts = result->verdicts};
    g_autofree char *complaint = adopt_options(&session, options);
    if (complaint)
        problems_add(&session.problems, name, "%s", complaint);
    else
        judge_buffer(&session, name, code, size);
    show_verdicts(result, &session.problems, options->strict);
    problems_clear(&session.problems);
    policy_clear(&session.policy);
    return &result->shown;
}

void wavesim_result_free(struct wavesim_result *result)
{
    if (!result)
        return;
    struct result *owner = (struct result *)result;
    g_array_unref(owner->verdicts);
    g_array_unref(owner->findings);
    g_string_free(owner->text, TRUE);
    g_free(owner);
}

const char *wavesim_version(void)
{
    return WAVESIM_VERSION;
}
