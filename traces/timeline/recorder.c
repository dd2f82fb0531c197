#include "traces/timeline/recorder.h"

#include "base/rounding.h"
#include "traces/timeline/recorder_private.h"
#include "traces/timeline/settle.h"

/* What a wait and an operation's count come to in the stored trace. */
enum { EVENTS_PER_WAIT = 3, EVENTS_PER_COUNT = 2, EVENTS_PER_WAVE = 4 };
enum { LATER_WORKGROUPS = 4, WAVES_OF_LATER = 4, MOST_WAVES_SUMMARISED = 256 };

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
    recorder->start = recorder->selection.start;
    recorder->end = recorder->selection.end;
    recorder->selection.start = MAX(recorder->start, recorder->selection.detail_start);
    recorder->trace->detail_start = recorder->selection.detail_start;
    recorder->summarises = unit == TRACE_CYCLES && !recorder->selection.event_limit;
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

void recorder_expect_later(struct recorder *recorder, uint32_t first, uint32_t count)
{
    recorder->first_later = first;
    recorder->later_count = count;
}

/* They are evenly spaced, and the last of all is one. */
static bool is_later_sample(const struct recorder *recorder, uint32_t workgroup)
{
    uint32_t from_last = recorder->first_later + recorder->later_count - 1 - workgroup;
    return from_last < recorder->later_count && recorder->last_rank < WAVES_OF_LATER &&
           from_last % divide_up(recorder->later_count, LATER_WORKGROUPS) == 0;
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
    bool is_default = recorder->selection.start == 0 && recorder->selection.range_count == 0;
    bool is_full = recorder->trace->is_cut_short || (recorder->trace->detail_end < TRACE_FOREVER &&
                                                     recorder->tracks->len >= MOST_WAVES_SUMMARISED);
    if (is_full || !(wants_wave(recorder, placement.number) ||
                     (is_default && is_later_sample(recorder, placement.workgroup))))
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
    if (is_default)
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
    const struct recorder *recorder = track->recorder;
    if (!accepts(track, start, end, 1)) {
        bool is_wanted = track->wave || recorder->selection.range_count > 0;
        if (recorder->summarises && is_wanted && end > recorder->start && start < recorder->end)
            coarse_add(&track->coarse, (struct trace_slice){start, end, statement, activity});
        return;
    }
    struct trace_slice slice = {start, end, traced_code_statement(track->code, statement), activity};
    g_array_append_val(track->wave->slices, slice);
}

void track_stall(struct track *track, uint32_t statement, unsigned reason, uint64_t start, uint64_t end)
{
    if (start < end)
        add_slice(track, statement, reason, start, end);
}

/* At the limit the detail ends for every wave at one time, so that what it holds is complete. Events from
 * before that time are still taken, and if they keep coming the end moves back again. */
static void enforce_limit(struct recorder *recorder, uint64_t now)
{
    struct trace_selection *selection = &recorder->selection;
    if (recorder->events < selection->event_limit || now >= selection->end || now <= selection->start)
        return;
    selection->end = now;
    selection->event_limit = recorder->events + selection->event_limit / 8;
    recorder->summarises &= recorder->trace->waves->len <= MOST_WAVES_SUMMARISED;
    recorder->trace->is_cut_short = !recorder->summarises;
    *(recorder->summarises ? &recorder->trace->detail_end : &recorder->end) = now;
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
    /* An instruction that takes no time still shows in the detail. */
    bool is_in_detail = start >= track->recorder->selection.start && start < track->recorder->selection.end;
    add_slice(track, statement, ACTIVITY_ISSUE, start, MAX(end, start + is_in_detail));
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

void recorder_add_gauge(struct recorder *recorder, struct trace_row row, const double *values, uint64_t step,
                        uint64_t end)
{
    GArray *bars = trace_add_row(recorder->trace, row.group, row.name, row.unit, row.peak);
    for (uint64_t time = 0; time < end; time += step) {
        struct trace_bar bar = {MAX(time, recorder->start), MIN(MIN(time + step, end), recorder->end),
                                .value = values[time / step]};
        struct trace_bar *last = bars->len ? TRACE_AT(bars, bar, bars->len - 1) : NULL;
        if (bar.start >= bar.end || bar.value == 0)
            continue;
        if (last && last->end == bar.start && last->value == bar.value)
            last->end = bar.end;
        else
            g_array_append_val(bars, bar);
    }
}

/* Drops the waves that did nothing in the selected time, and narrows that to when anything happened. */
static void find_extent(struct trace *trace, uint64_t start, uint64_t end)
{
    uint64_t first = TRACE_FOREVER, last = 0;
    for (unsigned i = 0; i < trace->rows->len; i++) {
        const GArray *bars = TRACE_AT(trace->rows, row, i)->bars;
        first = bars->len ? MIN(first, TRACE_AT(bars, bar, 0)->start) : first;
        last = bars->len ? MAX(last, TRACE_AT(bars, bar, bars->len - 1)->end) : last;
    }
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
    trace->start = first < TRACE_FOREVER ? MAX(first, start) : start;
    trace->end = MAX(MIN(last, end), trace->start + 1);
}

struct trace *recorder_finish(struct recorder *recorder, const char *title, const char *subtitle,
                              uint64_t end, const GPtrArray *findings)
{
    struct trace *trace = recorder->trace;
    trace->title = trace_keep(trace, span_of(title));
    trace->subtitle = trace_keep(trace, span_of(subtitle));
    trace->run_end = end;
    recorder_place_findings(recorder, findings);
    for (unsigned i = 0; i < recorder->tracks->len; i++) {
        struct track *track = recorder->tracks->pdata[i];
        if (!track->coarse.stretches)
            continue;
        admit(track);
        coarse_finish(&track->coarse, track->code, track->wave->slices);
    }
    g_ptr_array_unref(recorder->codes);
    g_ptr_array_unref(recorder->tracks);
    find_extent(trace, recorder->start, recorder->end);
    g_free(recorder);

    for (unsigned i = 0; i < trace->waves->len; i++)
        trace_wave_sample(trace->waves->pdata[i], trace->start, trace->end);
    trace_settle(trace);
    return trace;
}
