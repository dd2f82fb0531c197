/* The report for people. */
#include "traces/report/text.h"

#include "base/sorted.h"
#include "traces/finding_text.h"
#include "traces/report/omissions.h"

#include <inttypes.h>

void verdict_write_assumption(const struct verdict *verdict, GString *out)
{
    g_autofree char *assumption = verdict_assumption(verdict);
    g_string_append_printf(out, "%s: note: %s; --target chooses another\n", verdict->file, assumption);
}

static void write_assumption(struct report *report, const struct verdict *verdict)
{
    verdict_write_assumption(verdict, report->out);
}

static void write_group(struct report *report, const struct finding_group *group)
{
    GString *out = report->out;
    finding_write_text(group->first, report->colour, out);
    if (group->count == 1)
        return;
    g_string_append(out, "      = ");
    group_describe(group, out);
    for (unsigned i = 0; i < group->offset_count; i++)
        g_string_append_printf(out, "%s+0x%x", i ? ", " : "; the next in this one at ", group->offsets[i]);
    g_string_append_c(out, '\n');
    for (unsigned i = 0; i < group->examples->len; i++)
        finding_write_mention(group->examples->pdata[i], report->colour, out);
}

void verdict_write_text(const struct verdict *verdict, GString *out)
{
    g_string_append_printf(out, "%s: %s (%s, %u instructions): %s\n", verdict->file,
                           *verdict->kernel ? verdict->kernel : "(no name)", verdict->target->name,
                           verdict->instructions, verdict_word(verdict));
}

static void write_verdict(struct report *report, const struct verdict *verdict)
{
    if (report->lists_verdicts)
        verdict_write_text(verdict, report->out);
}

static int compare_tallies(const void *left, const void *right)
{
    const struct rule_tally *a = left, *b = right;
    return a->severity != b->severity ? (int)b->severity - (int)a->severity
                                      : COMPARE(b->findings, a->findings);
}

static void write_table(struct report *report)
{
    g_array_sort(report->tallies, compare_tallies);
    g_string_append_printf(report->out, "\n%-22s %-8s %9s %8s %6s\n", "Rule", "Severity", "Findings",
                           "Kernels", "Shown");
    for (unsigned i = 0; i < report->tallies->len; i++) {
        const struct rule_tally *tally = &g_array_index(report->tallies, struct rule_tally, i);
        g_string_append_printf(report->out, "%-22s %-8s %9" PRIu64 " %8" PRIu64 " %6" PRIu64 "\n",
                               tally->rule->name, severity_name(tally->severity), tally->findings,
                               tally->kernels, tally->shown);
    }
}

static void append_count(GString *out, const char *before, uint64_t count, const char *noun,
                         const char *after)
{
    if (count)
        g_string_append_printf(out, "%s%" PRIu64 " %s%s%s", before, count, noun, plural(count), after);
}

void report_totals_append(const struct report_totals *totals, GString *out)
{
    size_t before = out->len;
    append_count(out, " ", totals->errors, "error", ",");
    append_count(out, " ", totals->warnings, "warning", ",");
    append_count(out, " ", totals->notes, "note", ",");
    append_count(out, " ", totals->undecided - totals->not_read, "kernel", " undecided,");
    append_count(out, " ", totals->not_read, "more kernel", " undecided and not read,");
    if (out->len == before)
        g_string_append(out, " no findings,");
    append_count(out, " ", totals->unlisted, "finding", " not listed,");
    append_count(out, " ", totals->allowed, "finding", " allowed,");
    append_count(out, " ", totals->in_baseline, "finding", " in the baseline,");
    append_count(out, " ", totals->undecided_in_baseline, "undecided kernel", " in the baseline,");
    g_string_append(g_string_truncate(out, out->len - 1), ".\n");
}

void report_write_summary(struct report *report)
{
    uint64_t findings = 0;
    for (unsigned i = 0; i < report->tallies->len; i++)
        findings += g_array_index(report->tallies, struct rule_tally, i).findings;
    if (findings > 1)
        write_table(report);
    if (report->written + report->totals.unlisted < findings)
        g_string_append(report->out, "Findings that are alike are shown once; --all lists each.\n");
    omissions_describe_rest(report->omissions, report->out);
    if (report->totals.kernels) {
        append_count(report->out, "Checked ", report->totals.kernels, "kernel", "");
        append_count(report->out, ", ", report->totals.instructions, "instruction", ":");
        report_totals_append(&report->totals, report->out);
    }
}

static void end(struct report *report, const struct report_figures *figures)
{
    g_autoptr(GArray) undecided = omissions_undecided(report->omissions);
    for (unsigned i = 0; i < undecided->len; i++) {
        const struct omission *omission = &g_array_index(undecided, struct omission, i);
        g_string_append_printf(report->out, "%s: note: %s\n", omission->file, omission->reason);
    }
    if (figures)
        g_string_append_printf(report->out, "%s%s", report->written ? "\n" : "", figures->text);
    else
        report_write_summary(report);
}

const struct report_format report_as_text = {.assumed_target = write_assumption,
                                             .group = write_group,
                                             .verdict = write_verdict,
                                             .end = end,
                                             .folding = FOLD_ASSEMBLY};
