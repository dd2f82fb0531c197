/* The two formats that are read line by line: plain text, and GitHub's workflow commands. */
#include "traces/report/report.h"

#include "traces/finding_text.h"

static void write_assumption(struct report *report, const struct verdict *verdict)
{
    g_string_append_printf(report->out,
                           "%s: note: it names no target, so %s is assumed; --target chooses another\n",
                           verdict->file, verdict->target->name);
}

static void write_finding(struct report *report, const struct finding *finding)
{
    finding_write_text(finding, report->colour, report->out);
}

static void append_verdict(GString *out, const struct verdict *verdict)
{
    g_string_append_printf(out, "%s: %s (%s, %u instructions): %s\n", verdict->file,
                           *verdict->kernel ? verdict->kernel : "(no name)", verdict->target->name,
                           verdict->instructions, verdict_word(verdict));
}

static void write_verdict(struct report *report, const struct verdict *verdict)
{
    if (report->lists_verdicts)
        append_verdict(report->out, verdict);
}

static void append_count(GString *out, const char *before, uint64_t count, const char *noun,
                         const char *after)
{
    if (count)
        g_string_append_printf(out, "%s%" G_GUINT64_FORMAT " %s%s%s", before, count, noun,
                               count == 1 ? "" : "s", after);
}

static void write_totals(struct report *report, G_GNUC_UNUSED const struct report_figures *figures)
{
    const struct report_totals *totals = &report->totals;
    GString *out = report->out;
    if (totals->kernels == 0)
        return;
    append_count(out, "Checked ", totals->kernels, "kernel", "");
    append_count(out, ", ", totals->instructions, "instruction", ":");
    size_t before = out->len;
    append_count(out, " ", totals->errors, "error", ",");
    append_count(out, " ", totals->warnings, "warning", ",");
    append_count(out, " ", totals->notes, "note", ",");
    append_count(out, " ", totals->undecided, "kernel", " undecided,");
    if (out->len == before)
        g_string_append(out, " no findings,");
    append_count(out, " ", totals->unlisted, "finding", " not listed,");
    append_count(out, " ", totals->allowed, "finding", " allowed,");
    append_count(out, " ", totals->in_baseline, "finding", " in the baseline,");
    g_string_append(g_string_truncate(out, out->len - 1), ".\n");
}

static void end_text(struct report *report, const struct report_figures *figures)
{
    if (figures)
        g_string_append_printf(report->out, "%s%s", report->listed ? "\n" : "", figures->text);
    else
        write_totals(report, NULL);
}

const struct report_format report_as_text = {
    .assumed_target = write_assumption, .finding = write_finding, .verdict = write_verdict, .end = end_text};

/* So that a user's text can neither end the command nor start another. */
static void append_escaped(GString *out, const char *text, const char *specials)
{
    for (; *text; text++)
        if (strchr(specials, *text))
            g_string_append_printf(out, "%%%02X", *text);
        else
            g_string_append_c(out, *text);
}

static void write_command(GString *out, enum severity severity, const struct place *place, const char *title,
                          const char *message)
{
    static const char IN_PROPERTY[] = "%\r\n:,", IN_MESSAGE[] = "%\r\n";
    g_string_append_printf(out,
                           "::%s file=", severity < SEVERITY_WARNING ? "notice" : severity_name(severity));
    append_escaped(out, place->file, IN_PROPERTY);
    if (place->line)
        g_string_append_printf(out, ",line=%u", place->line);
    if (place->line && place->column)
        g_string_append_printf(out, ",col=%u", place->column);
    g_string_append(out, ",title=");
    append_escaped(out, title, IN_PROPERTY);
    g_string_append(out, "::");
    /* The log shows the message alone, and only the first few commands become annotations. */
    append_escaped(out, place->file, IN_MESSAGE);
    if (place->line)
        g_string_append_printf(out, ":%u", place->line);
    append_escaped(g_string_append(out, ": "), message, IN_MESSAGE);
    g_string_append_c(out, '\n');
}

static void annotate_assumption(struct report *report, const struct verdict *verdict)
{
    g_autofree char *message = g_strdup_printf("it names no target, so %s is assumed", verdict->target->name);
    write_command(report->out, SEVERITY_NOTE, &(struct place){.file = verdict->file}, "wavesim", message);
}

static void append_where(GString *message, const struct place *place)
{
    if (place->function)
        g_string_append_printf(message, "%s+0x%x: ", place->function, place->offset);
    else
        g_string_append_printf(message, "line %u: ", place->line);
}

static void annotate_finding(struct report *report, const struct finding *finding)
{
    g_autoptr(GString) message = g_string_new(NULL);
    struct place place = finding->place;
    if (place.function)
        append_where(message, &place);
    g_string_append_printf(message, "%s [%s]", finding->message, finding->rule->name);
    for (unsigned i = 0; i < finding->notes->len; i++) {
        const struct note *note = &g_array_index(finding->notes, struct note, i);
        append_where(g_string_append_c(message, '\n'), &note->place);
        g_string_append(message, note->message);
    }
    /* A code object has no line to annotate, but its source may. */
    if (place.function && place.origin_file)
        place = (struct place){
            .file = place.origin_file, .line = place.origin_line, .column = place.origin_column};
    g_autofree char *title = g_strconcat("wavesim ", finding->rule->name, NULL);
    write_command(report->out, finding->severity, &place, title, message->str);
}

static void annotate_verdict(struct report *report, const struct verdict *verdict)
{
    if (!report->lists_verdicts)
        return;
    /* A user's text could start a command: with "::" at the start of a line, or with "##[" anywhere. */
    g_autoptr(GString) line = g_string_new("Verdict for ");
    append_verdict(line, verdict);
    g_string_replace(line, "##[", "## [", 0);
    g_string_append(report->out, line->str);
}

static void annotate_problem(struct report *report, const struct problem *problem)
{
    struct place place = {.file = problem->file, .line = problem->line, .column = problem->column};
    write_command(report->out, SEVERITY_ERROR, &place, "wavesim", problem->message);
}

const struct report_format report_as_github = {.assumed_target = annotate_assumption,
                                               .finding = annotate_finding,
                                               .verdict = annotate_verdict,
                                               .problem = annotate_problem,
                                               .end = write_totals,
                                               .keeps_problems = true};
