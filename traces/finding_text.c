#include "traces/finding_text.h"

#include "traces/kernel_names.h"
#include "traces/user_source.h"

/* Of a longer line, only the part around the mark is shown. */
enum { EXCERPT_LIMIT = 240 };

struct text_writer {
    GString *out;
    bool colour;
};

static const char BOLD[] = "\033[1m", GREEN[] = "\033[1;32m", PLAIN[] = "\033[0m";

static const char *const severity_colours[] = {
    [SEVERITY_NOTE] = "\033[1;36m",
    [SEVERITY_UNDECIDED] = "\033[1;36m",
    [SEVERITY_WARNING] = "\033[1;35m",
    [SEVERITY_ERROR] = "\033[1;31m",
};

static void set_style(struct text_writer writer, const char *style)
{
    if (writer.colour)
        g_string_append(writer.out, style);
}

/* A place in a binary that has no `file` is one in the function that was last named. */
static void write_heading(struct text_writer writer, const struct place *place, enum severity severity,
                          const char *message)
{
    set_style(writer, BOLD);
    g_autofree char *name = place->function && place->file ? kernel_name_shortened(place->function) : NULL;
    g_string_append(writer.out, place->file ? place->file : "    ");
    if (place->function)
        g_string_append_printf(writer.out, "%s%s+0x%x", name ? ":" : "", name ? name : "", place->offset);
    else if (place->column)
        g_string_append_printf(writer.out, ":%u:%u", place->line, place->column);
    else if (place->line)
        g_string_append_printf(writer.out, ":%u", place->line);
    g_string_append(writer.out, ": ");
    set_style(writer, severity_colours[severity]);
    g_string_append(writer.out, severity_name(severity));
    g_string_append(writer.out, ": ");
    set_style(writer, PLAIN);
    g_string_append(writer.out, message);
}

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static void write_excerpt(struct text_writer writer, const struct place *place)
{
    size_t length = strlen(place->text), mark = MIN(place->mark, length);
    size_t start = length > EXCERPT_LIMIT && mark > EXCERPT_LIMIT / 2 ? mark - EXCERPT_LIMIT / 2 : 0;
    size_t end = MIN(length, start + EXCERPT_LIMIT);
    while (continues_character(place->text[start]))
        start++;
    while (continues_character(place->text[end]))
        end++;

    size_t before = writer.out->len;
    g_string_append_printf(writer.out, "%5u ", place->line);
    size_t gutter = writer.out->len - before;
    g_string_append(writer.out, "| ");
    g_string_append_len(writer.out, place->text + start, (gssize)(end - start));
    g_string_append_c(writer.out, '\n');
    if (place->mark_width == 0)
        return;

    g_string_append_printf(writer.out, "%*s| ", (int)gutter, "");
    for (size_t i = start; i < mark; i++)
        if (!continues_character(place->text[i]))
            g_string_append_c(writer.out, place->text[i] == '\t' ? '\t' : ' ');
    set_style(writer, GREEN);
    g_string_append_c(writer.out, '^');
    for (size_t i = mark + 1; i < MIN(mark + place->mark_width, end); i++)
        if (!continues_character(place->text[i]))
            g_string_append_c(writer.out, '~');
    set_style(writer, PLAIN);
    g_string_append_c(writer.out, '\n');
}

const char *place_origin_words(const struct place *place)
{
    return place->origin_is_macro ? "the instruction stands here in the macro"
                                  : "the instruction was compiled from here";
}

static void write_note(struct text_writer writer, const struct place *place, const char *message)
{
    write_heading(writer, place, SEVERITY_NOTE, message);
    g_string_append_c(writer.out, '\n');
}

/* A heading at the line that the place was compiled from, and if `quotes`, that line if it can be read. */
static void write_at_source(struct text_writer writer, const struct place *place, enum severity severity,
                            const char *message, bool quotes)
{
    g_autofree char *path = source_path_for_user(place->origin_file),
                    *text = quotes ? source_quote(place->origin_file, place->origin_line) : NULL;
    struct place source = {
        .file = path, .line = place->origin_line, .column = place->origin_column, .text = text};
    write_heading(writer, &source, severity, message);
    g_string_append_c(writer.out, '\n');
    if (!text)
        return;
    source.mark = MAX(source.column, 1) - 1;
    source.mark_width = source.column && source.mark < strlen(text);
    write_excerpt(writer, &source);
}

void finding_write_message(const struct finding *finding, GString *out)
{
    g_string_append(out, finding->message);
    /* A binary may hold the same kernel for many targets. */
    if (finding->place.function)
        g_string_append_printf(out, " (%s)", finding->target->name);
    g_string_append_printf(out, " [%s]", finding->rule->name);
}

static bool share_source_line(const struct place *a, const struct place *b)
{
    return a->origin_line == b->origin_line && g_strcmp0(a->origin_file, b->origin_file) == 0;
}

static bool is_source_shown(const struct finding *finding, const struct note *note)
{
    const struct note *earlier = (const struct note *)finding->notes->data;
    while (earlier < note && !share_source_line(&earlier->place, &note->place))
        earlier++;
    return earlier < note || share_source_line(&note->place, &finding->place);
}

/* With no file to open, the reader needs to be shown what each note is about. */
static void write_binary_note(struct text_writer writer, const struct finding *finding,
                              const struct note *note)
{
    struct place place = note->place;
    bool follows_note = note > (const struct note *)finding->notes->data;
    bool is_elsewhere = place.statement != finding->place.statement &&
                        !(follows_note && note[-1].place.statement == place.statement);
    if (place_has_source(&place) && !is_source_shown(finding, note)) {
        write_at_source(writer, &place, SEVERITY_NOTE, note->message, true);
        g_autofree char *offset = g_strdup_printf("+0x%x", place.offset);
        g_string_append_printf(writer.out, "%10s | %s\n", offset, place.text);
        return;
    }
    if (place_is_in_function_of(&place, &finding->place))
        place.file = NULL;
    write_note(writer, &place, note->message);
    if (is_elsewhere)
        g_string_append_printf(writer.out, "           | %s\n", place.text);
}

static void write_notes(struct text_writer writer, const struct finding *finding)
{
    for (unsigned i = 0; i < finding->notes->len; i++) {
        const struct note *note = &g_array_index(finding->notes, struct note, i);
        if (note->place.statement == NO_STATEMENT)
            write_at_source(writer, &note->place, SEVERITY_NOTE, note->message,
                            !is_source_shown(finding, note));
        else if (note->place.function)
            write_binary_note(writer, finding, note);
        else
            write_note(writer, &note->place, note->message);
    }
}

static void write_binary_finding(struct text_writer writer, const struct finding *finding,
                                 const char *message)
{
    const struct place *place = &finding->place;
    if (place_has_source(place)) {
        write_at_source(writer, place, finding->severity, message, true);
        write_note(writer, place, "this is the instruction");
    } else {
        write_heading(writer, place, finding->severity, message);
        g_string_append_c(writer.out, '\n');
    }
    g_string_append(writer.out, place->window);
    write_notes(writer, finding);
}

static void write_assembly_finding(struct text_writer writer, const struct finding *finding,
                                   const char *message)
{
    const struct place *place = &finding->place, *cause = finding_cause(finding);
    write_heading(writer, place, finding->severity, message);
    g_string_append_c(writer.out, '\n');
    write_excerpt(writer, place);
    if (place->is_expansion)
        g_string_append_printf(writer.out, "      = %s\n", place->instruction);
    write_notes(writer, finding);
    if (place->origin_file)
        write_at_source(writer, place, SEVERITY_NOTE, place_origin_words(place), true);
    if (cause && cause->statement != NO_STATEMENT && place_has_source(place) && place_has_source(cause) &&
        !share_source_line(place, cause)) {
        g_autofree char *words = g_strdup_printf("line %u was compiled from here", cause->line);
        write_at_source(writer, cause, SEVERITY_NOTE, words, true);
    }
}

void finding_write_text(const struct finding *finding, bool colour, GString *out)
{
    g_autoptr(GString) message = g_string_new(NULL);
    finding_write_message(finding, message);
    struct text_writer writer = {out, colour};
    if (finding->place.statement == NO_STATEMENT) {
        write_at_source(writer, &finding->place, finding->severity, message->str, true);
        write_notes(writer, finding);
    } else if (finding->place.function) {
        write_binary_finding(writer, finding, message->str);
    } else {
        write_assembly_finding(writer, finding, message->str);
    }
}

void finding_write_mention(const struct finding *finding, bool colour, GString *out)
{
    g_autofree char *message =
        g_strdup_printf("likewise %s", *finding->place.instruction ? finding->place.instruction : "here");
    write_note((struct text_writer){out, colour}, &finding->place, message);
}

void problems_write_text(const struct problems *problems, bool colour, GString *out)
{
    struct text_writer writer = {out, colour};
    for (unsigned i = 0; i < problems->count; i++) {
        const struct problem *problem = &problems->kept[i];
        struct place place = {
            .file = problem->file,
            .line = problem->line,
            .column = problem->column,
            .text = problem->excerpt,
            .mark = problem->column ? problem->column - 1 : 0,
            .mark_width = problem->column ? MAX(problem->width, 1) : 0,
        };
        write_heading(writer, &place, SEVERITY_ERROR, problem->message);
        g_string_append_c(out, '\n');
        if (problem->excerpt)
            write_excerpt(writer, &place);
    }
    if (problems_full(problems))
        write_note(writer, &(struct place){.file = problems->kept[PROBLEM_LIMIT - 1].file},
                   "too many errors; the rest were not listed");
}
