/* GitHub's workflow commands. */
#include "traces/finding_text.h"
#include "traces/kernel_names.h"
#include "traces/report/omissions.h"
#include "traces/report/text.h"
#include "traces/user_source.h"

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
    g_autofree char *message = verdict_assumption(verdict);
    write_command(report->out, SEVERITY_NOTE, &(struct place){.file = verdict->file}, "wavesim", message);
}

/* `main` is the place of the finding that this one belongs to, or NULL. */
static void append_where(GString *message, const struct place *place, const struct place *main)
{
    if (main && !place->function) {
        bool is_same_file = g_str_equal(place->file, main->file);
        g_string_append_printf(message, "%s%s%u: ", is_same_file ? "" : place->file,
                               is_same_file ? "line " : ":", place->line);
        return;
    }
    g_autofree char *name =
        main && place_is_in_function_of(place, main) ? NULL : kernel_name_shortened(place->function);
    g_string_append_printf(message, "%s+0x%x: ", name ? name : "", place->offset);
}

static void annotate_group(struct report *report, const struct finding_group *group)
{
    const struct finding *finding = group->first;
    g_autoptr(GString) message = g_string_new(NULL);
    struct place place = finding->place;
    if (place.function)
        append_where(message, &place, NULL);
    finding_write_message(finding, message);
    for (unsigned i = 0; i < finding->notes->len; i++) {
        const struct note *note = &g_array_index(finding->notes, struct note, i);
        append_where(g_string_append_c(message, '\n'), &note->place, &place);
        g_string_append(message, note->message);
    }
    if (group->count > 1)
        group_describe(group, g_string_append_c(message, '\n'));
    /* A code object has no line to annotate, but its source may. */
    g_autofree char *source = place_has_source(&place) && (place.function || place.statement == NO_STATEMENT)
                                  ? source_path_for_user(place.origin_file)
                                  : NULL;
    if (source)
        place = (struct place){.file = source, .line = place.origin_line, .column = place.origin_column};
    g_autofree char *title = g_strconcat("wavesim ", finding->rule->name, NULL);
    write_command(report->out, finding->severity, &place, title, message->str);
}

static void annotate_verdict(struct report *report, const struct verdict *verdict)
{
    if (!report->lists_verdicts)
        return;
    /* A user's text could start a command: with "::" at the start of a line, or with "##[" anywhere. */
    g_autoptr(GString) line = g_string_new("Verdict for ");
    verdict_write_text(verdict, line);
    g_string_replace(line, "##[", "## [", 0);
    g_string_append(report->out, line->str);
}

static void annotate_problem(struct report *report, const struct problem *problem)
{
    struct place place = {.file = problem->file, .line = problem->line, .column = problem->column};
    write_command(report->out, SEVERITY_ERROR, &place, "wavesim", problem->message);
}

static void end(struct report *report, G_GNUC_UNUSED const struct report_figures *figures)
{
    g_autoptr(GArray) undecided = omissions_undecided(report->omissions);
    for (unsigned i = 0; i < undecided->len; i++) {
        const struct omission *omission = &g_array_index(undecided, struct omission, i);
        write_command(report->out, SEVERITY_UNDECIDED, &(struct place){.file = (char *)omission->file},
                      "wavesim undecided", omission->reason);
    }
    report_write_summary(report);
}

const struct report_format report_as_github = {.assumed_target = annotate_assumption,
                                               .group = annotate_group,
                                               .verdict = annotate_verdict,
                                               .problem = annotate_problem,
                                               .end = end,
                                               .folding = FOLD_BINARIES,
                                               .keeps_problems = true};
