/* Steps over the punctuation of the two outer containers, and has cJSON parse one event at a time. */
#include "base/input_bytes.h"
#include "traces/timeline/chrome.h"
#include "traces/timeline/chrome_events.h"

enum { LONGEST_VALUE = 8 << 20 };

static void skip(struct span *rest, size_t length)
{
    *rest = span_between(rest->start + length, span_end(*rest));
    while (rest->length && g_ascii_isspace(*rest->start))
        *rest = span_between(rest->start + 1, span_end(*rest));
}

static bool take(struct span *rest, const char *token)
{
    bool is_next = span_starts_with(*rest, token);
    skip(rest, is_next ? strlen(token) : 0);
    return is_next;
}

/* With no reader, the value is passed over. */
static bool take_value(struct span *rest, struct event_reader *reader)
{
    const char *end;
    cJSON *value = cJSON_ParseWithLengthOpts(rest->start, MIN(rest->length, LONGEST_VALUE), &end, false);
    bool is_taken = value && (!reader || event_reader_take(reader, value));
    cJSON_Delete(value);
    skip(rest, is_taken ? (size_t)(end - rest->start) : 0);
    return is_taken;
}

static bool take_events(struct span *rest, struct event_reader *reader)
{
    if (!take(rest, "["))
        return false;
    if (take(rest, "]"))
        return true;
    do {
        if (!take_value(rest, reader))
            return false;
    } while (take(rest, ","));
    return take(rest, "]");
}

/* Whether the whole text is one well-formed object. */
static bool take_document(struct span *rest, struct event_reader *reader, bool *has_events)
{
    skip(rest, 0);
    if (!take(rest, "{"))
        return false;
    do {
        bool is_events = take(rest, "\"traceEvents\"");
        *has_events |= is_events;
        if (!(is_events || take_value(rest, NULL)) || !take(rest, ":") ||
            !(is_events ? take_events(rest, reader) : take_value(rest, NULL)))
            return false;
    } while (take(rest, ","));
    return take(rest, "}") && rest->length == 0;
}

static void complain_at(struct span text, struct span rest, const char *complaint, const char *path,
                        struct problems *problems)
{
    bool is_on_last_line = rest.length == 0 || !memchr(rest.start, '\n', rest.length - 1);
    problems_add(problems, path, "%s (line %u)",
                 complaint         ? complaint
                 : is_on_last_line ? "the trace is truncated: the file ends before its JSON does"
                                   : "the trace is damaged: this is not valid JSON",
                 span_line_number(text, rest.start));
}

struct trace *trace_read(GBytes *bytes, const char *path, struct problems *problems)
{
    g_autoptr(GBytes) decoded = text_decode(bytes);
    struct span text = text_of(decoded ? decoded : bytes), rest = text;
    struct event_reader reader = {.trace = trace_new()};
    bool has_events = false, is_whole = take_document(&rest, &reader, &has_events);
    struct trace *trace = NULL;
    if (!has_events)
        problems_add(problems, path, "this is not a trace: it has no \"traceEvents\"; make one with --trace");
    else if (!is_whole)
        complain_at(text, rest, reader.complaint, path, problems);
    else if (!event_reader_finish(&reader))
        problems_add(problems, path, "%s", reader.complaint);
    else
        trace = g_steal_pointer(&reader.trace);
    trace_free(reader.trace);
    g_free(reader.complaint);
    return trace;
}
