#include "base/problem.h"

/* A message may quote a word of any length, and has its own words at both ends. */
enum { LONGEST_MESSAGE = 4000, KEPT_AT_EACH_END = 400 };

static void shorten(char *message)
{
    static const char gap[] = "...";
    size_t length = strlen(message);
    if (length > LONGEST_MESSAGE)
        memcpy(stpcpy(message + KEPT_AT_EACH_END, gap), message + length - KEPT_AT_EACH_END,
               KEPT_AT_EACH_END + 1);
}

G_GNUC_PRINTF(3, 0)
static struct problem *add(struct problems *problems, const char *file, const char *format, va_list arguments)
{
    if (problems_full(problems))
        return NULL;
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    shorten(message);
    struct problem *problem = &problems->kept[problems->count++];
    *problem =
        (struct problem){.file = text_printable(span_of(file)), .message = text_printable(span_of(message))};
    return problem;
}

void problems_add(struct problems *problems, const char *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(problems, file, format, arguments);
    va_end(arguments);
}

void problems_add_at(struct problems *problems, const char *file, uint32_t line, struct span line_text,
                     struct span culprit, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct problem *problem = add(problems, file, format, arguments);
    va_end(arguments);
    if (!problem)
        return;
    problem->line = line;
    if (line_text.length == 0)
        return;
    problem->excerpt = text_printable(line_text);
    if (culprit.start && culprit.start >= line_text.start && culprit.start <= span_end(line_text)) {
        problem->column = culprit.start - line_text.start + 1;
        problem->width = culprit.length;
    }
}

void problems_truncate(struct problems *problems, unsigned count)
{
    for (unsigned i = count; i < problems->count; i++) {
        g_free(problems->kept[i].file);
        g_free(problems->kept[i].excerpt);
        g_free(problems->kept[i].message);
    }
    problems->count = count;
}

void problems_clear(struct problems *problems)
{
    problems_truncate(problems, 0);
}
