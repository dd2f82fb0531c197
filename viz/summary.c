#include "viz/summary.h"

#include "base/sorted.h"
#include "viz/folding.h"

/* A running tally is kept before every so many slices. */
enum { CHECKPOINT_SLICES = 32 };

unsigned tally_main_stall(const struct time_tally *tally)
{
    unsigned longest = 0;
    for (unsigned activity = 1; activity < ACTIVITY_ISSUE; activity++)
        if (tally->time[activity] > tally->time[longest])
            longest = activity;
    return tally->time[longest] > 0 ? longest : ACTIVITY_ISSUE;
}

unsigned lane_entry_after(const GArray *lane, unsigned from, double time)
{
    /* It is usually near, so the steps start small. */
    const struct lane_entry *entries = (const struct lane_entry *)lane->data;
    for (unsigned step = 1; from < lane->len && (double)entries[from].end <= time;) {
        bool can_leap = from + step < lane->len && (double)entries[from + step].end <= time;
        from += can_leap ? step : 1;
        step = can_leap ? 2 * step : MAX(step / 4, 1);
    }
    return from;
}

/* The last checkpoint, from that at slice `from` on, before which every slice has ended by `time`. */
static unsigned last_checkpoint(const GArray *slices, unsigned from, double time)
{
    while (from + CHECKPOINT_SLICES <= slices->len &&
           (double)TRACE_AT(slices, slice, from + CHECKPOINT_SLICES - 1)->end <= time)
        from += CHECKPOINT_SLICES;
    return from;
}

struct time_tally summary_tally_from(const struct wave_summary *wave, unsigned *next, double start,
                                     double end)
{
    struct time_tally tally = {0};
    const GArray *slices = wave->wave->slices;
    unsigned i = *next;
    while (i < slices->len && (double)TRACE_AT(slices, slice, i)->start < end) {
        const struct trace_slice *slice = TRACE_AT(slices, slice, i);
        unsigned leap =
            i % CHECKPOINT_SLICES == 0 && (double)slice->start >= start ? last_checkpoint(slices, i, end) : i;
        if (leap > i) {
            for (unsigned activity = 0; activity < ACTIVITY_COUNT; activity++)
                tally.time[activity] += wave->checkpoints[leap / CHECKPOINT_SLICES].time[activity] -
                                        wave->checkpoints[i / CHECKPOINT_SLICES].time[activity];
            i = leap;
            continue;
        }
        double length = MIN((double)slice->end, end) - MAX((double)slice->start, start);
        tally.time[slice->activity] += MAX(length, 0);
        if ((double)slice->end > end)
            break;
        i++;
    }
    *next = i;
    return tally;
}

struct time_tally summary_tally(const struct wave_summary *wave, double start, double end)
{
    return summary_tally_from(wave, &(unsigned){wave_slice_after(wave->wave, start)}, start, end);
}

unsigned summary_lanes_between(const struct wave_summary *wave, double start, double end)
{
    unsigned count = wave->wave->lane_count;
    for (; count > 1; count--) {
        const GArray *lane = wave->lanes[count - 1];
        unsigned first = lane_entry_after(lane, 0, start);
        if (first < lane->len && (double)g_array_index(lane, struct lane_entry, first).start < end)
            break;
    }
    return count;
}

uint32_t summary_line_of(const struct summary *summary, uint32_t statement)
{
    return summary->statement_lines[statement];
}

unsigned summary_step_number(const struct summary *summary, const struct trace_note *note)
{
    return TRACE_COUNT_UNTIL(summary->steps, note, time, note->time);
}

const struct trace_slice *summary_longest_stall(const struct summary *summary, uint32_t line)
{
    const struct line_summary *totals = &summary->lines[line];
    return TRACE_AT(summary->waves[totals->longest_wave].wave->slices, slice, totals->longest_slice);
}

uint32_t summary_operation_at(const struct wave_summary *wave, struct trace_point point)
{
    const GArray *operations = wave->wave->operations;
    uint32_t latest = TRACE_NONE;
    for (unsigned lane = 0; lane < wave->wave->lane_count; lane++) {
        unsigned index = lane_entry_after(wave->lanes[lane], 0, (double)point.time);
        if (index == wave->lanes[lane]->len)
            continue;
        const struct lane_entry *entry = &g_array_index(wave->lanes[lane], struct lane_entry, index);
        if (entry->start <= point.time &&
            TRACE_AT(operations, operation, entry->operation)->statement == point.statement)
            latest = latest == TRACE_NONE ? entry->operation : MAX(latest, entry->operation);
    }
    return latest;
}

/* A summary's time is spread over its whole stretch. */
static void add_to_overview(struct summary *summary, const struct trace_wave *wave, unsigned index)
{
    const struct trace *trace = summary->trace;
    const struct trace_slice *slice = TRACE_AT(wave->slices, slice, index);
    struct slice_range range = wave_stretch_of(wave, index);
    double scale = OVERVIEW_COLUMNS / (double)(trace->end - trace->start);
    double share = (double)(slice->end - slice->start) / (double)MAX(range.until - range.from, 1);
    double from = MAX(((double)range.from - (double)trace->start) * scale, 0);
    double to = MIN(((double)range.until - (double)trace->start) * scale, OVERVIEW_COLUMNS);
    for (unsigned column = (unsigned)MIN(from, OVERVIEW_COLUMNS); column < to; column++)
        summary->overview[column].time[slice->activity] += share * (MIN(to, column + 1) - MAX(from, column));
}

/* A stall that is there in detail is preferred to any summary. */
static bool is_longer(const struct trace_slice *slice, const struct trace_slice *other)
{
    return slice->is_summary != other->is_summary ? other->is_summary
                                                  : slice->end - slice->start > other->end - other->start;
}

static void add_to_line(struct summary *summary, uint32_t number, uint32_t wave, uint32_t index)
{
    const struct trace_slice *slice = TRACE_AT(summary->waves[wave].wave->slices, slice, index);
    struct line_summary *line = &summary->lines[number];
    if (slice->activity == ACTIVITY_ISSUE) {
        line->issues += slice->is_summary ? slice->end - slice->start : 1;
        return;
    }
    if (!line->stalled || is_longer(slice, summary_longest_stall(summary, number))) {
        line->longest_wave = wave;
        line->longest_slice = index;
    }
    line->stalled += slice->end - slice->start;
    struct side_summary *side = &summary->sides[summary_side_of(summary, number)];
    side->most_stalled = MAX(side->most_stalled, line->stalled);
}

static void summarise_slices(struct summary *summary, uint32_t index)
{
    struct wave_summary *wave = &summary->waves[index];
    const GArray *slices = wave->wave->slices;
    wave->checkpoints = g_new0(struct time_tally, slices->len / CHECKPOINT_SLICES + 1);
    struct time_tally running = {0};
    for (unsigned i = 0; i < slices->len; i++) {
        const struct trace_slice *slice = TRACE_AT(slices, slice, i);
        running.time[slice->activity] += (double)(slice->end - slice->start);
        if ((i + 1) % CHECKPOINT_SLICES == 0)
            wave->checkpoints[(i + 1) / CHECKPOINT_SLICES] = running;
        summary->activities |= 1U << slice->activity;
        add_to_overview(summary, wave->wave, i);
        uint32_t line = summary_line_of(summary, slice->statement);
        add_to_line(summary, line, index, i);
        if (summary->lines[line].origin != TRACE_NONE)
            add_to_line(summary, summary->lines[line].origin, index, i);
    }
}

static void summarise_operations(struct summary *summary, struct wave_summary *wave)
{
    wave->lanes = g_new(GArray *, wave->wave->lane_count);
    for (unsigned lane = 0; lane < wave->wave->lane_count; lane++)
        wave->lanes[lane] = g_array_new(FALSE, FALSE, sizeof(struct lane_entry));
    for (unsigned i = 0; i < wave->wave->operations->len; i++) {
        const struct trace_operation *operation = TRACE_AT(wave->wave->operations, operation, i);
        struct lane_entry entry = {operation->start, operation->end, i};
        const struct trace_stage *served = operation_served_by(operation);
        entry.level = served ? served->level : TRACE_QUEUED;
        for (unsigned stage = 0; stage < operation->stage_count; stage++)
            if (trace_stage_end(operation, stage) > operation->stages[stage].start)
                summary->levels |= 1U << operation->stages[stage].level;
        g_array_append_val(wave->lanes[operation->lane], entry);
    }
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++) {
        const GArray *samples = wave->wave->samples[counter];
        for (unsigned i = 0; samples && i < samples->len; i++)
            wave->peaks[counter] = MAX(wave->peaks[counter], TRACE_AT(samples, sample, i)->value);
    }
}

struct meeting {
    uint32_t workgroup, number;
    uint64_t *time;
};

static int compare_meetings(const void *a, const void *b)
{
    const struct meeting *left = a, *right = b;
    if (left->workgroup != right->workgroup)
        return left->workgroup < right->workgroup ? -1 : 1;
    if (left->number != right->number)
        return left->number < right->number ? -1 : 1;
    return COMPARE(*right->time, *left->time);
}

static void find_meetings(struct summary *summary)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct meeting));
    for (unsigned i = 0; i < summary->trace->waves->len; i++) {
        struct wave_summary *wave = &summary->waves[i];
        wave->meetings = g_new(uint64_t, wave->wave->barriers->len);
        for (unsigned j = 0; j < wave->wave->barriers->len; j++) {
            const struct trace_barrier *barrier = TRACE_AT(wave->wave->barriers, barrier, j);
            wave->meetings[j] = barrier->signal;
            g_array_append_val(all, ((struct meeting){wave->wave->placement.workgroup, barrier->number,
                                                      &wave->meetings[j]}));
        }
    }
    /* The latest signal of each meeting comes first. */
    g_array_sort(all, compare_meetings);
    const struct meeting *meetings = (const struct meeting *)all->data;
    for (unsigned i = 1; i < all->len; i++)
        if (meetings[i].workgroup == meetings[i - 1].workgroup &&
            meetings[i].number == meetings[i - 1].number)
            *meetings[i].time = *meetings[i - 1].time;
    summary->has_barriers = all->len > 0;
}

static void gather_steps(struct summary *summary)
{
    summary->steps = g_array_new(FALSE, FALSE, sizeof(struct trace_note));
    for (unsigned i = 0; i < summary->trace->waves->len; i++)
        g_array_append_vals(summary->steps, summary->waves[i].wave->notes->data,
                            summary->waves[i].wave->notes->len);
    g_array_sort(summary->steps, trace_compare_times);
    for (unsigned i = summary->steps->len; i > 0; i--) {
        uint32_t statement = TRACE_AT(summary->steps, note, i - 1)->statement;
        if (statement != TRACE_NONE)
            summary->lines[summary_line_of(summary, statement)].step = i;
    }
}

static void summarise_rows(struct summary *summary)
{
    uint64_t start = TRACE_FOREVER;
    for (unsigned i = 0; i < summary->trace->rows->len; i++) {
        const struct trace_row *row = TRACE_AT(summary->trace->rows, row, i);
        summary->has_tasks |= row->peak == 0;
        if (row->peak == 0 || row->bars->len == 0)
            continue;
        start = MIN(start, TRACE_AT(row->bars, bar, 0)->start);
        summary->gauges_end = MAX(summary->gauges_end, TRACE_AT(row->bars, bar, row->bars->len - 1)->end);
    }
    summary->gauges_start = MIN(start, summary->gauges_end);
}

static int compare_costs(const void *a, const void *b, void *context)
{
    const struct line_summary *lines = context;
    uint64_t left = lines[*(const uint32_t *)a].stalled, right = lines[*(const uint32_t *)b].stalled;
    return COMPARE(right, left);
}

/* Appends the lines on show of one source. `places` has, for each of its lines, whether a statement is on it,
 * and gets that line's number in the summary. */
static void list_source(const struct trace *trace, uint32_t index, uint32_t *places, GArray *lines)
{
    const struct trace_source *source = TRACE_AT(trace->sources, source, index);
    bool folds = source->role == SOURCE_ASSEMBLY && trace->unit == TRACE_CYCLES;
    struct folding folding = {0};
    for (uint32_t i = 0; i < source->lines->len; i++) {
        if (folds && folding_hides(&folding, g_array_index(source->lines, struct span, i), places[i]))
            continue;
        places[i] = lines->len;
        g_array_append_val(lines, ((struct line_summary){index, i + 1, TRACE_NONE}));
    }
}

static void list_lines(struct summary *summary)
{
    const struct trace *trace = summary->trace;
    g_autoptr(GPtrArray) by_source = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < trace->sources->len; i++)
        g_ptr_array_add(by_source, g_new0(uint32_t, TRACE_AT(trace->sources, source, i)->lines->len));
    uint32_t **places = (uint32_t **)by_source->pdata;
    const struct trace_statement *statements = (const struct trace_statement *)trace->statements->data;
    for (unsigned i = 0; i < trace->statements->len; i++)
        places[statements[i].source][statements[i].line - 1] = true;

    GArray *lines = g_array_new(FALSE, FALSE, sizeof(struct line_summary));
    for (enum code_side side = 0; side < SIDE_COUNT; side++) {
        uint32_t first = lines->len;
        for (unsigned i = 0; i < trace->sources->len; i++)
            if ((TRACE_AT(trace->sources, source, i)->role == SOURCE_HIGH_LEVEL) == (side == SIDE_USER))
                list_source(trace, i, places[i], lines);
        summary->sides[side] = (struct side_summary){first, lines->len - first};
    }
    summary->line_count = lines->len;
    summary->lines = (struct line_summary *)g_array_free(lines, FALSE);
    summary->statement_lines = g_new(uint32_t, trace->statements->len);
    for (unsigned i = 0; i < trace->statements->len; i++) {
        uint32_t line = summary->statement_lines[i] = places[statements[i].source][statements[i].line - 1];
        if (statements[i].origin_line)
            summary->lines[line].origin = places[statements[i].origin_source][statements[i].origin_line - 1];
    }
}

struct summary *summary_new(const struct trace *trace)
{
    struct summary *summary = g_new0(struct summary, 1);
    summary->trace = trace;
    list_lines(summary);
    for (unsigned i = 0; i < trace->statements->len; i++)
        summary->longest_statement =
            MAX(summary->longest_statement, strlen(TRACE_AT(trace->statements, statement, i)->text));
    summary->waves = g_new0(struct wave_summary, trace->waves->len);
    for (unsigned i = 0; i < trace->waves->len; i++) {
        summary->waves[i].wave = trace->waves->pdata[i];
        summary->has_waits |= summary->waves[i].wave->waits->len > 0;
        summarise_slices(summary, i);
        summarise_operations(summary, &summary->waves[i]);
    }
    find_meetings(summary);
    summarise_rows(summary);
    gather_steps(summary);
    summary->costly_lines = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t line = 0; line < summary->sides[SIDE_ASSEMBLY].count; line++)
        if (summary->lines[line].stalled && summary_longest_stall(summary, line)->activity <= STALL_BARRIER)
            g_array_append_val(summary->costly_lines, line);
    g_array_sort_with_data(summary->costly_lines, compare_costs, summary->lines);
    return summary;
}

void summary_free(struct summary *summary)
{
    for (unsigned i = 0; i < summary->trace->waves->len; i++) {
        struct wave_summary *wave = &summary->waves[i];
        for (unsigned lane = 0; lane < wave->wave->lane_count; lane++)
            g_array_unref(wave->lanes[lane]);
        g_free(wave->lanes);
        g_free(wave->checkpoints);
        g_free(wave->meetings);
    }
    g_array_unref(summary->costly_lines);
    g_array_unref(summary->steps);
    g_free(summary->waves);
    g_free(summary->lines);
    g_free(summary->statement_lines);
    g_free(summary);
}
