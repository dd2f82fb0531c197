#include "traces/timeline/chrome.h"
#include "traces/timeline/chrome_events.h"
#include "traces/timeline/json_stream.h"

#include <errno.h>

static bool read_events(struct json_stream *stream, struct event_reader *reader)
{
    if (!json_stream_take(stream, "["))
        return false;
    if (json_stream_take(stream, "]"))
        return true;
    do {
        cJSON *event = json_stream_value(stream);
        bool is_taken = event && event_reader_take(reader, event);
        cJSON_Delete(event);
        if (!is_taken)
            return false;
    } while (json_stream_take(stream, ","));
    return json_stream_take(stream, "]");
}

static bool skip_value(struct json_stream *stream)
{
    cJSON *value = json_stream_value(stream);
    bool is_read = value != NULL;
    cJSON_Delete(value);
    return is_read;
}

/* Whether the whole file is one well-formed object. */
static bool read_document(struct json_stream *stream, struct event_reader *reader, bool *has_events)
{
    json_stream_take(stream, "\xef\xbb\xbf");
    if (!json_stream_take(stream, "{"))
        return false;
    do {
        bool is_events = json_stream_take(stream, "\"traceEvents\"");
        *has_events |= is_events;
        if (!(is_events || skip_value(stream)) || !json_stream_take(stream, ":") ||
            !(is_events ? read_events(stream, reader) : skip_value(stream)))
            return false;
    } while (json_stream_take(stream, ","));
    return json_stream_take(stream, "}") && json_stream_is_done(stream);
}

static const char *describe_failure(const struct json_stream *stream, const struct event_reader *reader)
{
    if (reader->complaint)
        return reader->complaint;
    if (json_stream_is_on_last_line(stream))
        return "the trace is truncated: the file ends before its JSON does";
    return "the trace is damaged: this is not valid JSON";
}

struct trace *trace_read(FILE *stream, const char *path, struct problems *problems)
{
    struct json_stream json = {.file = stream};
    struct event_reader reader = {.trace = trace_new()};
    bool has_events = false, is_whole = read_document(&json, &reader, &has_events);
    struct trace *trace = NULL;
    if (ferror(stream))
        problems_add(problems, path, "cannot read it: %s", g_strerror(errno));
    else if (!has_events)
        problems_add(problems, path, "this is not a trace: it has no \"traceEvents\"; make one with --trace");
    else if (!is_whole)
        problems_add(problems, path, "%s (line %u)", describe_failure(&json, &reader),
                     json_stream_line(&json));
    else if (!event_reader_finish(&reader))
        problems_add(problems, path, "%s", reader.complaint);
    else
        trace = g_steal_pointer(&reader.trace);
    trace_free(reader.trace);
    g_free(reader.complaint);
    json_stream_clear(&json);
    return trace;
}

struct trace *trace_load(const char *path, struct problems *problems)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        problems_add(problems, path, "cannot read it: %s", g_strerror(errno));
        return NULL;
    }
    struct trace *trace = trace_read(stream, path, problems);
    fclose(stream);
    return trace;
}
