#include "traces/timeline/recorder.h"

#include "traces/timeline/recorder_private.h"
#include "traces/timeline/settle.h"

/* What a wait and an operation's count come to in the stored trace. */
enum { EVENTS_PER_WAIT = 3, EVENTS_PER_COUNT = 2, EVENTS_PER_WAVE = 4 };

struct recorder *recorder_new(const struct trace_selection *selection, enum trace_unit unit)
{
    struct recorder *recorder = g_new(struct recorder, 1);
    *recorder = (struct recorder){
        .trace = trace_new(),
        .tracks = g_ptr_array_new_with_free_func(g_free),
        .codes = g_ptr_array_new_with_free_func((GDestroyNotify)traced_code_finish),
    };
    recorder->trace->unit = unit;
    if (selection)
        recorder->selection = *selection;
    if (!recorder->selection.end)
        recorder->selection.end = TRACE_FOREVER;
    if (!recorder->selection.event_limit)
        recorder->selection.event_limit = TRACE_DEFAULT_EVENTS;
    return recorder;
}

static bool wants_wave(const struct recorder *recorder, uint32_t number)
{
    const struct trace_selection *selection = &recorder->selection;
    for (unsigned i = 0; i < selection->range_count; i++)
        if (number >= selection->waves[i].first && number <= selection->waves[i].last)
            return true;
    return selection->range_count == 0 && recorder->trace->waves->len < TRACE_DEFAULT_WAVES;
}

static struct traced_code *code_of(struct recorder *recorder, const struct program *program)
{
    for (unsigned i = 0; i < recorder->codes->len; i++)
        if (((struct traced_code *)recorder->codes->pdata[i])->program == program)
            return recorder->codes->pdata[i];
    struct traced_code *code = traced_code_new(recorder->trace, program);
    g_ptr_array_add(recorder->codes, code);
    return code;
}

static void admit(struct track *track)
{
    if (track->wave)
        return;
    g_autofree char *numbered = g_strdup_printf("wg %u wave %u", track->placement.workgroup, track->rank);
    track->wave =
        trace_add_wave(track->recorder->trace, track->placement, track->name ? track->name : numbered);
    track->recorder->events += EVENTS_PER_WAVE;
}

/* A workgroup's waves are launched together, and their barriers mean little apart. */
static void admit_workgroup(struct track *track)
{
    struct track **tracks = (struct track **)track->recorder->tracks->pdata;
    uint32_t workgroup = track->placement.workgroup, i = track->index;
    while (i > 0 && tracks[i - 1]->placement.workgroup == workgroup)
        i--;
    for (; i < track->recorder->tracks->len && tracks[i]->placement.workgroup == workgroup; i++)
        admit(tracks[i]);
}

struct track *recorder_add_wave(struct recorder *recorder, const struct program *program,
                                struct trace_placement placement, const char *name)
{
    if (!recorder)
        return NULL;
    bool is_same_workgroup =
        recorder->trace->run_waves++ > 0 && placement.workgroup == recorder->last_workgroup;
    recorder->last_rank = is_same_workgroup ? recorder->last_rank + 1 : 0;
    recorder->last_workgroup = placement.workgroup;
    struct traced_code *code = code_of(recorder, program);
    if (recorder->trace->is_cut_short || !wants_wave(recorder, placement.number))
        return NULL;
    struct track *track = g_new(struct track, 1);
    *track = (struct track){
        .recorder = recorder,
        .code = code,
        .placement = placement,
        .name = name ? trace_keep(recorder->trace, span_of(name)) : NULL,
        .index = recorder->tracks->len,
        .rank = recorder->last_rank,
    };
    g_ptr_array_add(recorder->tracks, track);
    /* Where the recording starts later, the default is the first waves that are running then. */
    if (recorder->selection.start == 0 && recorder->selection.range_count == 0)
        admit(track);
    return track;
}

/* Whether to record something that lasts from `start` to `end`, which is then counted as `events`. */
static bool accepts(struct track *track, uint64_t start, uint64_t end, unsigned events)
{
    struct recorder *recorder = track->recorder;
    if (end <= recorder->selection.start || start >= recorder->selection.end)
        return false;
    if (!track->wave) {
        if (!wants_wave(recorder, track->placement.number))
            return false;
        admit_workgroup(track);
    }
    recorder->events += events;
    return true;
}

static void add_slice(struct track *track, uint32_t statement, unsigned activity, uint64_t start,
                      uint64_t end)
{
    if (!accepts(track, start, end, 1))
        return;
    struct trace_slice slice = {start, end, traced_code_statement(track->code, statement), activity};
    g_array_append_val(track->wave->slices, slice);
}

void track_stall(struct track *track, uint32_t statement, unsigned reason, uint64_t start, uint64_t end)
{
    if (start < end)
        add_slice(track, statement, reason, start, end);
}

/* At the limit the recording ends for every wave at one time, so that what it holds is complete. Events from
 * before that time are still taken, and if they keep coming the end moves back again. */
static void enforce_limit(struct recorder *recorder, uint64_t now)
{
    struct trace_selection *selection = &recorder->selection;
    if (recorder->events < selection->event_limit || now >= selection->end || now <= selection->start)
        return;
    selection->end = now;
    selection->event_limit = recorder->events + selection->event_limit / 8;
    recorder->trace->is_cut_short = true;
}

static void follow_barrier(struct track *track, enum action action, uint64_t time)
{
    if (action == ACTION_BARRIER || action == ACTION_BARRIER_SIGNAL) {
        struct trace_barrier barrier = {time, TRACE_FOREVER, track->barriers_signalled++};
        if (accepts(track, time, time + 1, 1))
            g_array_append_val(track->wave->barriers, barrier);
    }
    GArray *barriers = track->wave ? track->wave->barriers : NULL;
    if ((action == ACTION_BARRIER || action == ACTION_BARRIER_WAIT) && barriers && barriers->len) {
        struct trace_barrier *last = TRACE_AT(barriers, barrier, barriers->len - 1);
        last->leave = MIN(last->leave, time);
    }
}

void track_instruction(struct track *track, uint32_t statement, uint64_t start, uint64_t end)
{
    enforce_limit(track->recorder, start);
    add_slice(track, statement, ACTIVITY_ISSUE, start, MAX(end, start + 1));
    follow_barrier(track, track->code->program->statements[statement].instruction->opcode->action, start);
}

void track_wait(struct track *track, uint32_t statement, enum counter counter, unsigned threshold,
                unsigned value, uint64_t time)
{
    if (!accepts(track, time, time + 1, value > threshold ? EVENTS_PER_WAIT : 1))
        return;
    struct trace_wait wait = {
        .start = time,
        .statement = traced_code_statement(track->code, statement),
        .counter = counter,
        .threshold = threshold,
        .value = value,
    };
    g_array_append_val(track->wave->waits, wait);
}

void track_operation(struct track *track, const struct trace_operation *operation)
{
    struct trace_operation kept = *operation;
    kept.end = MAX(kept.end, kept.start + 1);
    if (!accepts(track, kept.start, kept.end, 1 + kept.stage_count + EVENTS_PER_COUNT * kept.count_count))
        return;
    kept.statement = traced_code_statement(track->code, kept.statement);
    g_array_append_val(track->wave->operations, kept);
}

void track_note(struct track *track, uint32_t statement, uint64_t time, bool is_weak, const char *format, ...)
{
    if (!accepts(track, time, time + 1, 1))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    struct trace_note note = {time, trace_keep(track->recorder->trace, span_of(text)),
                              traced_code_statement(track->code, statement), is_weak};
    g_array_append_val(track->wave->notes, note);
}

/* Drops the waves that did nothing in the selected time, and narrows that to when the others did. */
static void find_extent(struct trace *trace, const struct trace_selection *selection)
{
    uint64_t first = TRACE_FOREVER, last = 0;
    for (unsigned i = trace->waves->len; i-- > 0;) {
        const struct trace_wave *wave = trace->waves->pdata[i];
        if (wave->slices->len) {
            first = MIN(first, TRACE_AT(wave->slices, slice, 0)->start);
            last = MAX(last, TRACE_AT(wave->slices, slice, wave->slices->len - 1)->end);
        }
        for (unsigned j = 0; j < wave->operations->len; j++) {
            first = MIN(first, TRACE_AT(wave->operations, operation, j)->start);
            last = MAX(last, TRACE_AT(wave->operations, operation, j)->end);
        }
        for (unsigned j = 0; j < wave->notes->len; j++) {
            first = MIN(first, TRACE_AT(wave->notes, note, j)->time);
            last = MAX(last, TRACE_AT(wave->notes, note, j)->time + 1);
        }
        if (!wave->slices->len && !wave->operations->len && !wave->notes->len)
            g_ptr_array_remove_index_fast(trace->waves, i);
    }
    /* A deadlock or a fault is met just after the last thing that a wave did. */
    for (unsigned i = 0; i < trace->findings->len; i++)
        last += TRACE_AT(trace->findings, finding, i)->use.time == last;
    trace->start = trace->waves->len ? MAX(first, selection->start) : selection->start;
    trace->end = MAX(MIN(last, selection->end), trace->start + 1);
}

struct trace *recorder_finish(struct recorder *recorder, const char *title, const char *subtitle,
                              uint64_t end, const GPtrArray *findings)
{
    struct trace *trace = recorder->trace;
    trace->title = trace_keep(trace, span_of(title));
    trace->subtitle = trace_keep(trace, span_of(subtitle));
    trace->run_end = end;
    recorder_place_findings(recorder, findings);
    g_ptr_array_unref(recorder->codes);
    g_ptr_array_unref(recorder->tracks);
    find_extent(trace, &recorder->selection);
    g_free(recorder);

    for (unsigned i = 0; i < trace->waves->len; i++)
        trace_wave_sample(trace->waves->pdata[i], trace->start, trace->end);
    trace_settle(trace);
    return trace;
}
