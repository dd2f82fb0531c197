#include "traces/timeline/chrome_events.h"

#include "base/json.h"
#include "traces/timeline/chrome.h"
#include "traces/timeline/settle.h"

/* After a complaint the getters return harmless values, so that a handler need not test each of them. */
G_GNUC_PRINTF(2, 3) static void complain(struct event_reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!reader->complaint)
        reader->complaint = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

static uint64_t number_below(struct event_reader *reader, const cJSON *object, const char *key,
                             uint64_t limit)
{
    double number = cJSON_GetNumberValue(json_member(object, key));
    if (number >= 0 && number < (double)limit)
        return (uint64_t)number;
    complain(reader, "the trace is damaged: \"%s\" is missing or out of range", key);
    return 0;
}

/* One that is absent is `limit` itself: TRACE_NONE or TRACE_FOREVER. */
static uint64_t optional_number(struct event_reader *reader, const cJSON *object, const char *key,
                                uint64_t limit)
{
    return json_member(object, key) ? number_below(reader, object, key, limit) : limit;
}

static uint64_t time_of(struct event_reader *reader, const cJSON *object, const char *key)
{
    return number_below(reader, object, key, TRACE_FOREVER);
}

static uint32_t statement_of(struct event_reader *reader, const cJSON *args)
{
    return number_below(reader, args, "statement", reader->trace->statements->len);
}

static const char *string_of(struct event_reader *reader, const cJSON *object, const char *key)
{
    const char *string = json_text(object, key);
    if (!string)
        complain(reader, "the trace is damaged: \"%s\" is missing or is not text", key);
    return string ? string : "";
}

static const char *kept_text(struct event_reader *reader, const cJSON *object, const char *key)
{
    return trace_keep(reader->trace, span_of(string_of(reader, object, key)));
}

static const char *optional_text(struct event_reader *reader, const cJSON *object, const char *key)
{
    return json_member(object, key) ? kept_text(reader, object, key) : NULL;
}

static unsigned choice_of(struct event_reader *reader, const cJSON *object, const char *key,
                          const char *const *names, unsigned count)
{
    const char *name = string_of(reader, object, key);
    for (unsigned i = 0; i < count; i++)
        if (names[i] && g_str_equal(name, names[i]))
            return i;
    complain(reader, "the trace is damaged: \"%s\" has an unknown value", key);
    return 0;
}

static enum counter counter_of(struct event_reader *reader, const cJSON *object, const char *key)
{
    return choice_of(reader, object, key, reader->trace->counter_names, COUNTER_COUNT);
}

static void read_header(struct event_reader *reader, const cJSON *args)
{
    struct trace *trace = reader->trace;
    unsigned version = number_below(reader, args, "version", TRACE_NONE);
    if (version > TRACE_FORMAT_VERSION)
        complain(reader, "the trace has format version %u, and this wavesim reads up to %d; use a newer one",
                 version, TRACE_FORMAT_VERSION);
    trace->title = kept_text(reader, args, "title");
    trace->subtitle = kept_text(reader, args, "subtitle");
    trace->bound = optional_text(reader, args, "bound");
    trace->unit = choice_of(reader, args, "unit", trace_unit_names, G_N_ELEMENTS(trace_unit_names));
    trace->end = time_of(reader, args, "end");
    trace->start = number_below(reader, args, "start", trace->end);
    trace->detail_start = json_member(args, "detail_start") ? time_of(reader, args, "detail_start") : 0;
    trace->detail_end = optional_number(reader, args, "detail_end", TRACE_FOREVER);
    trace->run_end = time_of(reader, args, "run_end");
    trace->run_waves = number_below(reader, args, "run_waves", TRACE_NONE);
    trace->is_cut_short = cJSON_IsTrue(json_member(args, "cut_short"));
    for (int counter = 0; counter < COUNTER_COUNT; counter++) {
        const char *name = cJSON_GetStringValue(cJSON_GetArrayItem(json_member(args, "counters"), counter));
        trace->counter_names[counter] = name ? trace_keep(trace, span_of(name)) : NULL;
    }
    reader->has_header = true;
}

static void read_source(struct event_reader *reader, const cJSON *args)
{
    GArray *sources = reader->trace->sources;
    uint32_t index = number_below(reader, args, "source", sources->len + 1);
    if (index == sources->len)
        trace_add_source(reader->trace, string_of(reader, args, "path"),
                         json_member(args, "role")
                             ? choice_of(reader, args, "role", trace_role_names, SOURCE_ROLE_COUNT)
                             : SOURCE_ASSEMBLY);
    GString *text = TRACE_AT(sources, source, index)->text;
    if (json_member(args, "base64")) {
        gsize size;
        g_autofree guchar *bytes = g_base64_decode(string_of(reader, args, "base64"), &size);
        g_string_append_len(text, (const char *)bytes, (gssize)size);
    } else {
        g_string_append(text, string_of(reader, args, "text"));
    }
}

static void read_statement(struct event_reader *reader, const cJSON *args)
{
    struct trace_statement statement = {
        .text = kept_text(reader, args, "text"),
        .scope = optional_text(reader, args, "scope"),
        .origin = optional_text(reader, args, "origin"),
        .source = number_below(reader, args, "source", reader->trace->sources->len),
        .line = number_below(reader, args, "line", TRACE_NONE),
        .kind = choice_of(reader, args, "kind", trace_kind_names, TRACE_KIND_COUNT),
    };
    if (json_member(args, "origin_line")) {
        statement.origin_source = number_below(reader, args, "origin_source", reader->trace->sources->len);
        statement.origin_line = number_below(reader, args, "origin_line", TRACE_NONE);
    }
    g_array_append_val(reader->trace->statements, statement);
}

static void read_wave(struct event_reader *reader, const cJSON *args)
{
    struct trace_placement placement = {
        .number = number_below(reader, args, "number", TRACE_NONE),
        .workgroup = optional_number(reader, args, "workgroup", TRACE_NONE),
        .cu = optional_number(reader, args, "cu", TRACE_HOST),
        .simd = optional_number(reader, args, "simd", TRACE_NONE),
    };
    trace_add_wave(reader->trace, placement, string_of(reader, args, "name"));
}

static double amount_of(struct event_reader *reader, const cJSON *object, const char *key)
{
    number_below(reader, object, key, TRACE_FOREVER);
    return reader->complaint ? 0 : cJSON_GetNumberValue(json_member(object, key));
}

static void read_row(struct event_reader *reader, const cJSON *args)
{
    trace_add_row(reader->trace, string_of(reader, args, "group"), string_of(reader, args, "name"),
                  string_of(reader, args, "unit"), amount_of(reader, args, "peak"));
}

static void read_bar(struct event_reader *reader, const cJSON *event, const cJSON *args)
{
    uint32_t index = number_below(reader, args, "row", reader->trace->rows->len);
    struct trace_bar bar = {time_of(reader, event, "ts"),
                            .is_recorded = cJSON_IsTrue(json_member(args, "recorded"))};
    bar.end = bar.start + number_below(reader, event, "dur", TRACE_FOREVER - bar.start);
    if (reader->complaint)
        return;
    const struct trace_row *row = TRACE_AT(reader->trace->rows, row, index);
    if (row->peak > 0)
        bar.value = amount_of(reader, args, "value");
    else
        bar.name = kept_text(reader, event, "name");
    g_array_append_val(row->bars, bar);
    /* The work of a stream may lie outside what was recorded of the waves. */
    reader->trace->start = MIN(reader->trace->start, bar.start);
    reader->trace->end = MAX(reader->trace->end, bar.end);
}

static struct trace_point point_of(struct event_reader *reader, const cJSON *object)
{
    return (struct trace_point){
        .wave = optional_number(reader, object, "wave", TRACE_NONE),
        .statement = object ? statement_of(reader, object) : TRACE_NONE,
        .time = optional_number(reader, object, "time", TRACE_FOREVER),
    };
}

static void read_finding(struct event_reader *reader, const cJSON *event, const cJSON *args)
{
    const char *severities[SEVERITY_ERROR + 1];
    for (unsigned i = 0; i < G_N_ELEMENTS(severities); i++)
        severities[i] = severity_name(i);
    struct trace_finding finding = {
        .rule = kept_text(reader, event, "name"),
        .message = kept_text(reader, args, "message"),
        .severity = choice_of(reader, args, "severity", severities, G_N_ELEMENTS(severities)),
        .notes = g_ptr_array_new(),
        .use = point_of(reader, json_member(args, "use")),
        .cause = point_of(reader, json_member(args, "cause")),
        .site = point_of(reader, json_member(args, "site")),
    };
    const cJSON *notes = json_member(args, "notes");
    for (const cJSON *note = notes ? notes->child : NULL; note; note = note->next)
        if (cJSON_IsString(note))
            g_ptr_array_add(finding.notes, (char *)trace_keep(reader->trace, span_of(note->valuestring)));
    g_array_append_val(reader->trace->findings, finding);
}

/* An event that belongs to a wave. */
struct wave_event {
    const cJSON *whole, *args;
    struct trace_wave *wave;
    uint64_t time;
};

static uint64_t end_of(struct event_reader *reader, const struct wave_event *event)
{
    return event->time + number_below(reader, event->whole, "dur", TRACE_FOREVER - event->time);
}

static void add_slice(struct event_reader *reader, const struct wave_event *event, unsigned activity,
                      bool is_summary)
{
    struct trace_slice slice = {event->time, end_of(reader, event), statement_of(reader, event->args),
                                activity, is_summary};
    g_array_append_val(event->wave->slices, slice);
}

static void read_issue(struct event_reader *reader, const struct wave_event *event)
{
    add_slice(reader, event, ACTIVITY_ISSUE, false);
}

/* One of the first `count`. */
static unsigned activity_of(struct event_reader *reader, const struct wave_event *event, unsigned count)
{
    const char *names[ACTIVITY_COUNT];
    for (unsigned i = 0; i < count; i++)
        names[i] = trace_activity_name(reader->trace, i);
    return choice_of(reader, event->whole, "name", names, count);
}

static void read_stall(struct event_reader *reader, const struct wave_event *event)
{
    add_slice(reader, event, activity_of(reader, event, ACTIVITY_ISSUE), false);
}

static void read_summary(struct event_reader *reader, const struct wave_event *event)
{
    add_slice(reader, event, activity_of(reader, event, ACTIVITY_COUNT), true);
}

static void read_operation(struct event_reader *reader, const struct wave_event *event)
{
    struct trace_operation operation = {
        .start = event->time, .end = end_of(reader, event), .statement = statement_of(reader, event->args)};
    const cJSON *counts = json_member(event->args, "counts");
    for (const cJSON *count = counts ? counts->child : NULL;
         count && operation.count_count < TRACE_MAX_COUNTS; count = count->next) {
        uint64_t end = number_below(reader, count, "end", operation.end + 1);
        operation.counts[operation.count_count++] = (struct trace_count){
            .end = MAX(end, operation.start),
            .counter = counter_of(reader, count, "counter"),
            .weight = number_below(reader, count, "weight", UINT8_MAX + 1),
        };
    }
    g_array_append_val(event->wave->operations, operation);
}

static void read_stage(struct event_reader *reader, const struct wave_event *event)
{
    GArray *operations = event->wave->operations;
    struct trace_operation *operation =
        operations->len ? TRACE_AT(operations, operation, operations->len - 1) : NULL;
    if (!operation || event->time < operation->start || event->time > operation->end) {
        complain(reader, "the trace is damaged: a stage does not follow its operation");
        return;
    }
    enum trace_level level = choice_of(reader, event->whole, "name", trace_level_names, TRACE_LEVEL_COUNT);
    enum trace_outcome outcome = TRACE_PASS;
    if (json_member(event->args, "outcome"))
        outcome = choice_of(reader, event->args, "outcome", trace_outcome_names, TRACE_OUTCOME_COUNT);
    trace_operation_stage(operation, level, outcome, event->time);
}

static void read_wait(struct event_reader *reader, const struct wave_event *event)
{
    struct trace_wait wait = {
        .start = event->time,
        .statement = statement_of(reader, event->args),
        .counter = counter_of(reader, event->args, "counter"),
        .threshold = number_below(reader, event->args, "threshold", UINT8_MAX + 1),
        .value = number_below(reader, event->args, "value", UINT16_MAX + 1),
    };
    g_array_append_val(event->wave->waits, wait);
}

static void read_barrier(struct event_reader *reader, const struct wave_event *event)
{
    uint64_t leave = optional_number(reader, event->args, "leave", TRACE_FOREVER);
    struct trace_barrier barrier = {event->time, MAX(leave, event->time),
                                    number_below(reader, event->args, "number", TRACE_NONE)};
    g_array_append_val(event->wave->barriers, barrier);
}

static void read_note(struct event_reader *reader, const struct wave_event *event)
{
    struct trace_note note = {
        .time = event->time,
        .text = kept_text(reader, event->whole, "name"),
        .statement = json_member(event->args, "statement") ? statement_of(reader, event->args) : TRACE_NONE,
        .is_weak = cJSON_IsTrue(json_member(event->args, "weak")),
    };
    g_array_append_val(event->wave->notes, note);
}

static void read_sample(struct event_reader *reader, const struct wave_event *event)
{
    struct trace_sample sample = {event->time, number_below(reader, event->args, "value", TRACE_NONE)};
    trace_add_sample(event->wave, counter_of(reader, event->whole, "name"), sample);
}

static void read_timed(struct event_reader *reader, const cJSON *whole,
                       void (*read)(struct event_reader *, const struct wave_event *))
{
    uint32_t process = number_below(reader, whole, "pid", reader->trace->waves->len + 1);
    if (process == 0) {
        complain(reader, "the trace is damaged: an event belongs to no wave");
        return;
    }
    read(reader,
         &(struct wave_event){whole, json_member(whole, "args"), reader->trace->waves->pdata[process - 1],
                              time_of(reader, whole, "ts")});
}

static void read_by_category(struct event_reader *reader, const cJSON *event, const char *category)
{
    static const struct {
        const char *category;
        void (*read)(struct event_reader *, const struct wave_event *);
    } readers[] = {
        {"issue", read_issue},         {"stall", read_stall},     {"stage", read_stage},
        {"operation", read_operation}, {"wait", read_wait},       {"barrier", read_barrier},
        {"note", read_note},           {"summary", read_summary},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        if (g_str_equal(category, readers[i].category)) {
            read_timed(reader, event, readers[i].read);
            return;
        }
    if (g_str_equal(category, "finding"))
        read_finding(reader, event, json_member(event, "args"));
    else if (g_str_equal(category, "bar"))
        read_bar(reader, event, json_member(event, "args"));
}

static void read_metadata(struct event_reader *reader, const char *name, const cJSON *args)
{
    if (g_str_equal(name, "wavesim_source"))
        read_source(reader, args);
    else if (g_str_equal(name, "wavesim_statement"))
        read_statement(reader, args);
    else if (g_str_equal(name, "wavesim_wave"))
        read_wave(reader, args);
    else if (g_str_equal(name, "wavesim_row"))
        read_row(reader, args);
}

bool event_reader_take(struct event_reader *reader, const cJSON *event)
{
    if (!reader->has_header) {
        if (g_strcmp0(json_text(event, "name"), "wavesim_trace") == 0)
            read_header(reader, json_member(event, "args"));
        else
            complain(reader, "this trace was not written by wavesim; Perfetto may open it");
        return !reader->complaint;
    }
    const char *phase = string_of(reader, event, "ph"), *category = json_text(event, "cat");
    if (g_str_equal(phase, "M"))
        read_metadata(reader, string_of(reader, event, "name"), json_member(event, "args"));
    else if (g_str_equal(phase, "C"))
        read_timed(reader, event, read_sample);
    else if (category)
        read_by_category(reader, event, category);
    return !reader->complaint;
}

static bool has_line(const struct trace *trace, uint32_t index, uint32_t line, bool is_high_level)
{
    const struct trace_source *source = TRACE_AT(trace->sources, source, index);
    return line > 0 && line <= source->lines->len && (source->role == SOURCE_HIGH_LEVEL) == is_high_level;
}

bool event_reader_finish(struct event_reader *reader)
{
    struct trace *trace = reader->trace;
    if (!reader->has_header)
        complain(reader, "the trace has no events");
    trace_settle(trace);
    for (unsigned i = 0; i < trace->statements->len; i++) {
        const struct trace_statement *statement = TRACE_AT(trace->statements, statement, i);
        if (!has_line(trace, statement->source, statement->line, false) ||
            (statement->origin_line &&
             !has_line(trace, statement->origin_source, statement->origin_line, true)))
            complain(reader, "the trace is damaged: statement %u is on a line that its source lacks", i);
    }
    return !reader->complaint;
}
