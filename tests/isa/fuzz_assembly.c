/* Reads plain assembly, checks it with every option, writes each kind of report, and fixes it. */
#include "base/input_bytes.h"
#include "sim/findings/rules.h"
#include "sim/fix/fix.h"
#include "tests/isa/both_ways.h"
#include "tests/support/fuzz.h"
#include "traces/report/report.h"

static void validate(struct span text, G_GNUC_UNUSED void *context)
{
    g_assert(g_utf8_validate_len(text.start, text.length, NULL));
}

static void write_report(const struct report_format *format, const GArray *verdicts)
{
    struct report report;
    report_init(&report, format, validate, NULL);
    report.colour = report.lists_verdicts = true;
    report.rule_at = rule_at;
    for (unsigned i = 0; i < verdicts->len; i++)
        report_add(&report, &g_array_index(verdicts, struct verdict, i));
    report_end(&report, NULL);
    report_clear(&report);
}

/* The size of the input picks the options, so that every seed is an ordinary file. */
static void check_and_fix(const struct program *program, GBytes *bytes, struct problems *problems)
{
    static const struct report_format *const formats[] = {&report_as_text, &report_as_github, &report_as_json,
                                                          &report_as_sarif};
    size_t choice = g_bytes_get_size(bytes);
    bool precise_memory = choice % 3 == 0, force_zero = choice % 7 == 0;
    const struct policy policy = {0};
    g_autoptr(GArray) verdicts = verdicts_new();
    check_verdicts(program, &(struct check_options){precise_memory, .slack = true, .repairs = true}, &policy,
                   verdicts, problems);
    write_report(formats[choice % G_N_ELEMENTS(formats)], verdicts);
    if (problems->count || program->statement_count == 0)
        return;

    /* With no LLVM there, no process is started. */
    struct fix_request request = {"fuzz.s", bytes,          &(struct input_options){.llvm = "/dev/null"},
                                  &policy,  precise_memory, force_zero};
    struct fix_result result;
    if (fix_assembly(&request, &result, problems))
        fix_result_clear(&result);
    else
        g_assert(problems->count > 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size), text = text_decode(bytes);
    if (!text)
        return -1;
    struct problems problems = {0};
    struct needs_assembler needs;
    struct program *program = read_both_ways(text, &needs, &problems);
    g_assert(program || needs.what || problems.count > 0);
    if (program)
        check_and_fix(program, bytes, &problems);
    program_free(program);
    problems_clear(&problems);
    return 0;
}
