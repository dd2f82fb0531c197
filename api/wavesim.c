#include "api/wavesim.h"

#include "isa/input.h"
#include "sim/check/verdicts.h"
#include "traces/finding_text.h"
#include "traces/report/report.h"

struct owned_result {
    struct wavesim_result shown; /* First, so that the caller's pointer is ours. */
    GArray *verdicts;            /* They own the strings of `findings`. */
    GArray *findings;            /* struct wavesim_finding */
    GString *text;
};

struct buffer_check {
    struct input_options input;
    struct check_options options;
    struct policy policy;
    struct problems problems;
    GArray *definitions, *verdicts, *omissions;
};

/* Returns a complaint that the caller frees, or NULL. */
static char *adopt_options(struct buffer_check *check, const struct wavesim_options *options)
{
    const struct target *target = options->target ? target_find(span_of(options->target)) : NULL;
    if (options->target && !target)
        return target_complaint(span_of(options->target));
    for (const struct wavesim_symbol *symbol = options->symbols; symbol && symbol->name; symbol++)
        g_array_append_vals(check->definitions, &(struct definition){symbol->name, symbol->value}, 1);
    check->input = (struct input_options){
        .target = target,
        .include_folders = options->include_folders,
        .definitions = (const struct definition *)check->definitions->data,
        .definition_count = check->definitions->len,
        .llvm = options->llvm,
        .wave64 = options->wave64,
        .lends_programs = true,
    };
    check->options = (struct check_options){.precise_memory = options->precise_memory,
                                            .slack = options->slack,
                                            .threads = MIN(options->threads, g_get_num_processors()),
                                            .kernels = options->kernels};
    check->input.demangles = options->kernels != NULL;
    return policy_read(&check->policy, options->allowed, options->severities);
}

static bool judge(struct program *program, void *context)
{
    struct buffer_check *check = context;
    check_verdicts(program, &check->options, &check->policy, check->verdicts, &check->problems);
    program_free(program);
    return true;
}

static void judge_buffer(struct buffer_check *check, const char *name, const void *code, size_t size)
{
    /* A copy, since the caller's bytes need not be aligned as ELF's are. */
    g_autoptr(GBytes) bytes = g_bytes_new(code, code ? size : 0);
    input_read_bytes(name, bytes, &check->input, judge, check, &check->problems, check->omissions);
    if (check->verdicts->len == 0 && check->problems.count == 0)
        problems_add(&check->problems, name, "nothing was checked: no kernel matches the options");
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

static void append(struct span piece, void *text)
{
    g_string_append_len(text, piece.start, (gssize)piece.length);
}

static void show_verdicts(struct owned_result *result, const struct buffer_check *check, bool strict)
{
    struct report report;
    report_init(&report, &report_as_text, append, result->text);
    report.strict = strict;
    for (unsigned i = 0; i < result->verdicts->len; i++) {
        struct verdict *verdict = &g_array_index(result->verdicts, struct verdict, i);
        report_add(&report, verdict);
        for (unsigned k = 0; k < verdict->findings->len; k++) {
            struct wavesim_finding shown = show_finding(verdict->findings->pdata[k]);
            g_array_append_val(result->findings, shown);
        }
    }
    report_add_omissions(&report, check->omissions);
    report_add_problems(&report, &check->problems);
    report_end(&report, NULL);
    problems_write_text(&check->problems, false, result->text);
    result->shown = (struct wavesim_result){
        .status = (enum wavesim_status)report.status,
        .text = result->text->str,
        .kernel_count = report.totals.kernels,
        .instruction_count = report.totals.instructions,
        .finding_count = result->findings->len,
        .findings = (const struct wavesim_finding *)result->findings->data,
    };
    report_clear(&report);
}

struct wavesim_result *wavesim_check(const void *code, size_t size, const char *name,
                                     const struct wavesim_options *options)
{
    static const struct wavesim_options defaults;
    options = options ? options : &defaults;
    name = name ? name : "<buffer>";

    struct owned_result *result = g_new(struct owned_result, 1);
    *result = (struct owned_result){.verdicts = verdicts_new(),
                                    .findings = g_array_new(FALSE, FALSE, sizeof(struct wavesim_finding)),
                                    .text = g_string_new(NULL)};
    g_autoptr(GArray) definitions = g_array_new(FALSE, FALSE, sizeof(struct definition));
    g_autoptr(GArray) omissions = omissions_new();
    struct buffer_check check = {
        .definitions = definitions, .omissions = omissions, .verdicts = result->verdicts};
    g_autofree char *complaint = adopt_options(&check, options);
    if (complaint)
        problems_add(&check.problems, name, "%s", complaint);
    else
        judge_buffer(&check, name, code, size);
    show_verdicts(result, &check, options->strict);
    problems_clear(&check.problems);
    policy_clear(&check.policy);
    return &result->shown;
}

void wavesim_result_free(struct wavesim_result *result)
{
    if (!result)
        return;
    struct owned_result *owner = (struct owned_result *)result;
    g_array_unref(owner->verdicts);
    g_array_unref(owner->findings);
    g_string_free(owner->text, TRUE);
    g_free(owner);
}

const char *wavesim_version(void)
{
    return WAVESIM_VERSION;
}
