#include "base/output_file.h"
#include "traces/timeline/chrome.h"

#include <cJSON.h>
#include <inttypes.h>

/* Source text is stored in pieces, so that no event is large. */
enum { SOURCE_PIECE_SIZE = 1 << 14 };

/* Above those of any wave's process and threads. */
enum { FIRST_ADDED_PROCESS = 1 << 30 };

static const char TRAILER[] = "\n],\"version\":" G_STRINGIFY(TRACE_FORMAT_VERSION) "}\n";

struct chrome_writer {
    const struct trace *trace;
    FILE *stream;
    const char *separator;
    /* Each wave is a process, since that is what counters belong to. Its first thread holds the instructions,
     * and one more for each lane the operations. */
    uint32_t *first_threads;
    uint64_t flows;
};

/* Keys and strings outlive the event, so they are not copied. */
static void put(cJSON *object, const char *key, cJSON *value)
{
    cJSON_AddItemToObjectCS(object, key, value);
}

static void put_text(cJSON *object, const char *key, const char *text)
{
    if (text)
        put(object, key, cJSON_CreateStringReference(text));
}

/* cJSON prints a number as a double and scans it back, which is several times slower. */
static void put_number(cJSON *object, const char *key, uint64_t number)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, number);
    put(object, key, cJSON_CreateRaw(digits));
}

static void put_index(cJSON *object, const char *key, uint32_t index)
{
    if (index != TRACE_NONE)
        put_number(object, key, index);
}

static void put_time(cJSON *object, const char *key, uint64_t time)
{
    if (time != TRACE_FOREVER)
        put_number(object, key, time);
}

static cJSON *put_object(cJSON *object, const char *key)
{
    cJSON *member = cJSON_CreateObject();
    put(object, key, member);
    return member;
}

static cJSON *event_new(const char *phase, const char *category, const char *name, uint32_t process)
{
    cJSON *event = cJSON_CreateObject();
    put_text(event, "ph", phase);
    put_text(event, "cat", category);
    put_text(event, "name", name);
    put_number(event, "pid", process);
    return event;
}

/* An event on one of a wave's threads: 0 for its instructions, 1 + a lane for its operations. */
static cJSON *event_at(const struct chrome_writer *writer, const char *phase, const char *category,
                       const char *name, uint32_t wave, unsigned thread, uint64_t time)
{
    cJSON *event = event_new(phase, category, name, wave + 1);
    put_number(event, "tid", writer->first_threads[wave] + thread);
    put_number(event, "ts", time);
    return event;
}

static void emit(struct chrome_writer *writer, cJSON *event)
{
    char *text = cJSON_PrintUnformatted(event);
    fputs(writer->separator, writer->stream);
    fputs(text, writer->stream);
    writer->separator = ",\n";
    cJSON_free(text);
    cJSON_Delete(event);
}

static void write_header(struct chrome_writer *writer)
{
    const struct trace *trace = writer->trace;
    cJSON *event = event_new("M", NULL, "wavesim_trace", 0), *args = put_object(event, "args");
    put_number(args, "version", TRACE_FORMAT_VERSION);
    put_text(args, "title", trace->title);
    put_text(args, "subtitle", trace->subtitle);
    put_text(args, "bound", trace->bound);
    put_text(args, "unit", trace_unit_names[trace->unit]);
    put_number(args, "start", trace->start);
    put_number(args, "end", trace->end);
    if (trace_has_summaries(trace)) {
        put_number(args, "detail_start", trace->detail_start);
        put_time(args, "detail_end", trace->detail_end);
    }
    put_number(args, "run_end", trace->run_end);
    put_number(args, "run_waves", trace->run_waves);
    cJSON_AddBoolToObject(args, "cut_short", trace->is_cut_short);
    cJSON *counters = cJSON_AddArrayToObject(args, "counters");
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++) {
        const char *name = trace->counter_names[counter];
        cJSON_AddItemToArray(counters, name ? cJSON_CreateString(name) : cJSON_CreateNull());
    }
    emit(writer, event);
}

/* The next piece: valid UTF-8, or else the rest of a line that is not. */
static struct span next_piece(struct span rest, bool *is_text)
{
    size_t size = MIN(rest.length, SOURCE_PIECE_SIZE);
    const char *valid_end;
    g_utf8_validate_len(rest.start, size, &valid_end);
    *is_text = valid_end > rest.start || size == 0;
    if (*is_text)
        return span_between(rest.start, valid_end);
    const char *line_end = memchr(rest.start, '\n', size);
    return span_between(rest.start, line_end ? line_end : rest.start + size);
}

static void write_source(struct chrome_writer *writer, unsigned index)
{
    const struct trace_source *source = TRACE_AT(writer->trace->sources, source, index);
    struct span rest = {source->text->str, source->text->len};
    do {
        bool is_text;
        struct span piece = next_piece(rest, &is_text);
        g_autofree char *text = is_text ? g_strndup(piece.start, piece.length)
                                        : g_base64_encode((const guchar *)piece.start, piece.length);
        cJSON *event = event_new("M", NULL, "wavesim_source", 0), *args = put_object(event, "args");
        put_number(args, "source", index);
        put_text(args, "path", source->path);
        put_text(args, "role", trace_role_names[source->role]);
        put_text(args, is_text ? "text" : "base64", text);
        emit(writer, event);
        rest = span_between(span_end(piece), span_end(rest));
    } while (rest.length);
}

static void write_statement(struct chrome_writer *writer, const struct trace_statement *statement)
{
    cJSON *event = event_new("M", NULL, "wavesim_statement", 0), *args = put_object(event, "args");
    put_text(args, "text", statement->text);
    put_text(args, "kind", trace_kind_names[statement->kind]);
    put_number(args, "source", statement->source);
    put_number(args, "line", statement->line);
    put_text(args, "scope", statement->scope);
    put_text(args, "origin", statement->origin);
    if (statement->origin_line) {
        put_number(args, "origin_source", statement->origin_source);
        put_number(args, "origin_line", statement->origin_line);
    }
    emit(writer, event);
}

static void write_names(struct chrome_writer *writer, uint32_t index)
{
    const struct trace_wave *wave = writer->trace->waves->pdata[index];
    cJSON *event = event_new("M", NULL, "wavesim_wave", index + 1), *args = put_object(event, "args");
    put_text(args, "name", wave->name);
    put_number(args, "number", wave->placement.number);
    put_index(args, "workgroup", wave->placement.workgroup);
    put_index(args, "cu", wave->placement.cu);
    put_index(args, "simd", wave->placement.simd);
    emit(writer, event);

    g_autofree char *title = wave->placement.cu == TRACE_HOST
                                 ? g_strdup_printf("host: %s", wave->name)
                                 : g_strdup_printf("CU %u: %s", wave->placement.cu, wave->name);
    event = event_new("M", NULL, "process_name", index + 1);
    put_text(put_object(event, "args"), "name", title);
    emit(writer, event);
    for (unsigned thread = 0; thread <= wave->lane_count; thread++) {
        event = event_at(writer, "M", NULL, "thread_name", index, thread, 0);
        put_text(put_object(event, "args"), "name", thread ? "memory" : "instructions");
        emit(writer, event);
    }
}

static const struct trace_statement *statement_at(const struct chrome_writer *writer, uint32_t index)
{
    return TRACE_AT(writer->trace->statements, statement, index);
}

static void write_slice(struct chrome_writer *writer, uint32_t wave, const struct trace_slice *slice)
{
    bool is_stall = slice->activity != ACTIVITY_ISSUE;
    const char *name = is_stall ? trace_activity_name(writer->trace, slice->activity)
                                : statement_at(writer, slice->statement)->text;
    if (slice->is_summary)
        name = trace_activity_name(writer->trace, slice->activity);
    const char *category = slice->is_summary ? "summary" : is_stall ? "stall" : "issue";
    cJSON *event = event_at(writer, "X", category, name, wave, 0, slice->start);
    put_number(event, "dur", slice->end - slice->start);
    put_number(put_object(event, "args"), "statement", slice->statement);
    emit(writer, event);
}

static void write_operation(struct chrome_writer *writer, uint32_t wave,
                            const struct trace_operation *operation)
{
    const struct trace_statement *statement = statement_at(writer, operation->statement);
    unsigned thread = 1 + operation->lane;
    cJSON *event = event_at(writer, "X", "operation", statement->text, wave, thread, operation->start);
    put_number(event, "dur", operation->end - operation->start);
    cJSON *args = put_object(event, "args");
    put_number(args, "statement", operation->statement);
    put_text(args, "scope", statement->scope);
    cJSON *counts = cJSON_AddArrayToObject(args, "counts");
    for (unsigned i = 0; i < operation->count_count; i++) {
        cJSON *count = cJSON_CreateObject();
        put_text(count, "counter", writer->trace->counter_names[operation->counts[i].counter]);
        put_number(count, "weight", operation->counts[i].weight);
        put_number(count, "end", operation->counts[i].end);
        cJSON_AddItemToArray(counts, count);
    }
    emit(writer, event);

    for (unsigned i = 0; i < operation->stage_count; i++) {
        struct trace_stage stage = operation->stages[i];
        event = event_at(writer, "X", "stage", trace_level_names[stage.level], wave, thread, stage.start);
        put_number(event, "dur", trace_stage_end(operation, i) - stage.start);
        if (stage.outcome != TRACE_PASS)
            put_text(put_object(event, "args"), "outcome", trace_outcome_names[stage.outcome]);
        emit(writer, event);
    }
}

/* An arrow in Perfetto, between the slices that enclose the two events. */
static void write_flow(struct chrome_writer *writer, cJSON *from, cJSON *to)
{
    put_number(from, "id", ++writer->flows);
    put_number(to, "id", writer->flows);
    put_text(to, "bp", "e");
    emit(writer, from);
    emit(writer, to);
}

static void write_wait(struct chrome_writer *writer, uint32_t index, const struct trace_wait *wait)
{
    const char *counter = writer->trace->counter_names[wait->counter];
    cJSON *event =
        event_at(writer, "i", "wait", statement_at(writer, wait->statement)->text, index, 0, wait->start);
    cJSON *args = put_object(event, "args");
    put_number(args, "statement", wait->statement);
    put_text(args, "counter", counter);
    put_number(args, "threshold", wait->threshold);
    put_number(args, "value", wait->value);
    emit(writer, event);
    if (wait->released_by == TRACE_NONE)
        return;
    const struct trace_wave *wave = writer->trace->waves->pdata[index];
    const struct trace_operation *operation = TRACE_AT(wave->operations, operation, wait->released_by);
    write_flow(writer,
               event_at(writer, "s", "release", counter, index, 1 + operation->lane, operation->start),
               event_at(writer, "f", "release", counter, index, 0, wait->end));
}

static void write_barrier(struct chrome_writer *writer, uint32_t wave, const struct trace_barrier *barrier)
{
    cJSON *event = event_at(writer, "i", "barrier", "barrier signal", wave, 0, barrier->signal);
    cJSON *args = put_object(event, "args");
    put_number(args, "number", barrier->number);
    put_time(args, "leave", barrier->leave);
    emit(writer, event);
}

static void write_note(struct chrome_writer *writer, uint32_t wave, const struct trace_note *note)
{
    cJSON *event = event_at(writer, "i", "note", note->text, wave, 0, note->time);
    cJSON *args = put_object(event, "args");
    put_index(args, "statement", note->statement);
    cJSON_AddBoolToObject(args, "weak", note->is_weak);
    emit(writer, event);
}

static void write_samples(struct chrome_writer *writer, uint32_t wave, enum counter counter,
                          const GArray *samples)
{
    for (unsigned i = 0; samples && i < samples->len; i++) {
        const struct trace_sample *sample = TRACE_AT(samples, sample, i);
        cJSON *event = event_new("C", NULL, writer->trace->counter_names[counter], wave + 1);
        put_number(event, "ts", sample->time);
        put_number(put_object(event, "args"), "value", sample->value);
        emit(writer, event);
    }
}

static void write_wave(struct chrome_writer *writer, uint32_t index)
{
    const struct trace_wave *wave = writer->trace->waves->pdata[index];
    write_names(writer, index);
    for (unsigned i = 0; i < wave->slices->len; i++)
        write_slice(writer, index, TRACE_AT(wave->slices, slice, i));
    for (unsigned i = 0; i < wave->operations->len; i++)
        write_operation(writer, index, TRACE_AT(wave->operations, operation, i));
    for (unsigned i = 0; i < wave->waits->len; i++)
        write_wait(writer, index, TRACE_AT(wave->waits, wait, i));
    for (unsigned i = 0; i < wave->barriers->len; i++)
        write_barrier(writer, index, TRACE_AT(wave->barriers, barrier, i));
    for (unsigned i = 0; i < wave->notes->len; i++)
        write_note(writer, index, TRACE_AT(wave->notes, note, i));
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        write_samples(writer, index, counter, wave->samples[counter]);
}

static void write_bar(struct chrome_writer *writer, uint32_t row, uint32_t process, uint32_t thread,
                      const struct trace_bar *bar)
{
    char value[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(value, sizeof value, "%.4g", bar->value);
    cJSON *event = event_new("X", "bar", bar->name ? bar->name : value, process);
    put_number(event, "tid", thread);
    put_number(event, "ts", bar->start);
    put_number(event, "dur", bar->end - bar->start);
    cJSON *args = put_object(event, "args");
    put_number(args, "row", row);
    if (!bar->name)
        put(args, "value", cJSON_CreateRaw(value));
    if (bar->is_recorded)
        cJSON_AddTrueToObject(args, "recorded");
    emit(writer, event);
}

/* Each group is a process, and each row a thread. Their numbers go on from `next`. A gauge is not a "C"
 * event, as readers take those for a wave's counters. */
static void write_rows(struct chrome_writer *writer, uint32_t first_row, uint32_t next)
{
    const GArray *rows = writer->trace->rows;
    for (uint32_t i = 0, process = 0; i < rows->len; i++, next++) {
        const struct trace_row *row = TRACE_AT(rows, row, i);
        if (i == 0 || row->group != row[-1].group) {
            cJSON *event = event_new("M", NULL, "process_name", process = next++);
            put_text(put_object(event, "args"), "name", row->group);
            emit(writer, event);
        }
        cJSON *event = event_new("M", NULL, "wavesim_row", process), *args = put_object(event, "args");
        put_text(args, "group", row->group);
        put_text(args, "name", row->name);
        put_text(args, "unit", row->unit);
        cJSON_AddNumberToObject(args, "peak", row->peak);
        emit(writer, event);
        event = event_new("M", NULL, "thread_name", process);
        put_number(event, "tid", next);
        put_text(put_object(event, "args"), "name", row->name);
        emit(writer, event);
        for (unsigned k = 0; k < row->bars->len; k++)
            write_bar(writer, first_row + i, process, next, TRACE_AT(row->bars, bar, k));
    }
}

static void put_point(cJSON *args, const char *key, struct trace_point point)
{
    if (point.statement == TRACE_NONE)
        return;
    cJSON *object = put_object(args, key);
    put_number(object, "statement", point.statement);
    put_index(object, "wave", point.wave);
    put_time(object, "time", point.time);
}

static cJSON *event_at_point(const struct chrome_writer *writer, const char *phase, const char *category,
                             const char *name, struct trace_point point)
{
    return event_at(writer, phase, category, name, trace_find_wave(writer->trace, point.wave), 0, point.time);
}

static void write_finding(struct chrome_writer *writer, const struct trace_finding *finding)
{
    bool is_placed = trace_has_point(writer->trace, finding->use);
    cJSON *event = is_placed ? event_at_point(writer, "i", "finding", finding->rule, finding->use)
                             : event_new("i", "finding", finding->rule, 0);
    if (!is_placed)
        put_number(event, "ts", writer->trace->start);
    put_text(event, "s", is_placed ? "t" : "g");
    cJSON *args = put_object(event, "args");
    put_text(args, "severity", severity_name(finding->severity));
    put_text(args, "message", finding->message);
    cJSON *notes = cJSON_AddArrayToObject(args, "notes");
    for (unsigned i = 0; i < finding->notes->len; i++)
        cJSON_AddItemToArray(notes, cJSON_CreateStringReference(finding->notes->pdata[i]));
    put_point(args, "use", finding->use);
    put_point(args, "cause", finding->cause);
    put_point(args, "site", finding->site);
    emit(writer, event);
    if (is_placed && trace_has_point(writer->trace, finding->cause))
        write_flow(writer, event_at_point(writer, "s", "violation", finding->rule, finding->cause),
                   event_at_point(writer, "f", "violation", finding->rule, finding->use));
}

void trace_write(const struct trace *trace, FILE *stream)
{
    g_autofree uint32_t *first_threads = g_new(uint32_t, trace->waves->len);
    /* Perfetto takes a thread whose number is that of a process for that process's own. */
    uint32_t next = trace->waves->len + 1;
    for (uint32_t i = 0; i < trace->waves->len; i++) {
        first_threads[i] = next;
        next += 1 + ((const struct trace_wave *)trace->waves->pdata[i])->lane_count;
    }
    struct chrome_writer writer = {trace, stream, "{\"traceEvents\":[\n", first_threads, 0};
    write_header(&writer);
    for (unsigned i = 0; i < trace->sources->len; i++)
        write_source(&writer, i);
    for (unsigned i = 0; i < trace->statements->len; i++)
        write_statement(&writer, statement_at(&writer, i));
    for (unsigned i = 0; i < trace->waves->len && !ferror(stream); i++)
        write_wave(&writer, i);
    write_rows(&writer, 0, next);
    for (unsigned i = 0; i < trace->findings->len; i++)
        write_finding(&writer, TRACE_AT(trace->findings, finding, i));
    fputs(TRAILER, stream);
}

bool trace_save(const struct trace *trace, const char *path, GError **error)
{
    struct output_file file;
    if (!output_file_open(&file, path, error))
        return false;
    trace_write(trace, file.stream);
    return output_file_commit(&file, error);
}

bool trace_save_with_rows(struct span written, uint32_t row_count, const struct trace *more, const char *path,
                          GError **error)
{
    struct output_file file;
    if (!output_file_open(&file, path, error))
        return false;
    fwrite(written.start, 1, written.length - MIN(written.length, strlen(TRAILER)), file.stream);
    write_rows(&(struct chrome_writer){more, file.stream, ",\n"}, row_count, FIRST_ADDED_PROCESS);
    fputs(TRAILER, file.stream);
    return output_file_commit(&file, error);
}
