#include "traces/finding_text.h"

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

static void write_heading(struct text_writer writer, const struct place *place, enum severity severity,
                          const char *message)
{
    set_style(writer, BOLD);
    g_string_append(writer.out, place->file);
    if (place->function)
        g_string_append_printf(writer.out, ":%s+0x%x", place->function, place->offset);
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

void finding_write_text(const struct finding *finding, bool colour, GString *out)
{
    struct text_writer writer = {out, colour};
    const struct place *place = &finding->place;
    write_heading(writer, place, finding->severity, finding->message);
    g_string_append_printf(out, " [%s]\n", finding->rule->name);
    if (place->window)
        g_string_append(out, place->window);
    else
        write_excerpt(writer, place);
    if (place->is_expansion)
        g_string_append_printf(out, "      = %s\n", place->instruction);

    for (unsigned i = 0; i < finding->notes->len; i++) {
        const struct note *note = &g_array_index(finding->notes, struct note, i);
        write_note(writer, &note->place, note->message);
        /* With no file to open, the reader needs to be shown what the note is about. */
        if (note->place.function && note->place.statement != place->statement)
            g_string_append_printf(out, "           | %s\n", note->place.text);
    }
    if (place->origin_file) {
        struct place origin = {
            .file = place->origin_file, .line = place->origin_line, .column = place->origin_column};
        write_note(writer, &origin, place_origin_words(place));
    }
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
