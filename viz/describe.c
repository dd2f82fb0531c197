#include "viz/describe.h"

#include "viz/words.h"

#include <math.h>

struct describer {
    GPtrArray *lines;
    const struct trace *trace;
    const struct trace_wave *wave;
};

G_GNUC_PRINTF(2, 3) static void say(const struct describer *to, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(to->lines, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static void say_statement(const struct describer *to, uint32_t statement)
{
    g_ptr_array_add(to->lines, words_statement(to->trace, statement));
    const char *origin = TRACE_AT(to->trace->statements, statement, statement)->origin;
    if (origin)
        say(to, "Compiled from %s", origin);
}

static void say_span(const struct describer *to, const char *what, uint64_t start, uint64_t end)
{
    say(to, "%s for %s, from %s to %s", what, duration(to->trace, end - start).text, numeral(start).text,
        numeral(end).text);
}

static void say_wait(const struct describer *to, const struct trace_wait *wait)
{
    say(to, "Needs %s ≤ %u, and finds it at %u", to->trace->counter_names[wait->counter], wait->threshold,
        wait->value);
    if (wait->released_by == TRACE_NONE)
        return;
    const struct trace_operation *operation = TRACE_AT(to->wave->operations, operation, wait->released_by);
    g_autofree char *statement = words_statement(to->trace, operation->statement);
    g_autofree char *service = words_service(to->trace, operation);
    say(to, "Released by %s", statement);
    say(to, "which took %s%s%s", duration(to->trace, operation->end - operation->start).text,
        *service ? ": " : "", service);
}

static void say_tally(const struct describer *to, const struct wave_summary *wave, uint64_t start,
                      uint64_t end)
{
    struct time_tally tally = summary_tally(wave, (double)start, (double)end);
    for (unsigned activity = 0; activity < ACTIVITY_COUNT; activity++)
        if (tally.time[activity] > 0)
            say(to, "    %s: %s", trace_activity_name(to->trace, activity),
                duration(to->trace, (uint64_t)tally.time[activity]).text);
}

static void say_stretch(const struct describer *to, const struct wave_summary *wave, uint32_t slice)
{
    struct slice_range range = wave_stretch_of(to->wave, slice);
    say_span(to, "Summarised", range.from, range.until);
    say_tally(to, wave, range.from, range.until);
    say(to, "--trace-cycles records any part in detail");
}

static void say_slice(const struct describer *to, const struct trace_slice *slice)
{
    say_statement(to, slice->statement);
    if (slice->activity == ACTIVITY_ISSUE) {
        say(to, "A %s instruction, issued by %s at %s %s",
            trace_kind_names[TRACE_AT(to->trace->statements, statement, slice->statement)->kind],
            to->wave->name, trace_unit_names[to->trace->unit], numeral(slice->start).text);
        return;
    }
    g_autofree char *what = g_strconcat("Stalled on ", trace_activity_name(to->trace, slice->activity), NULL);
    say_span(to, what, slice->start, slice->end);
    const struct trace_wait *wait = wave_wait_of(to->wave, slice);
    if (wait)
        say_wait(to, wait);
}

static void say_operation(const struct describer *to, const struct trace_operation *operation)
{
    say_statement(to, operation->statement);
    say_span(to, "In flight", operation->start, operation->end);
    const char *scope = TRACE_AT(to->trace->statements, statement, operation->statement)->scope;
    if (scope)
        say(to, "Scope: %s", scope);
    for (unsigned i = 0; i < operation->stage_count; i++)
        say(to, "    %s: %s", stage_name(operation->stages[i]).text,
            duration(to->trace, trace_stage_end(operation, i) - operation->stages[i].start).text);
    for (unsigned i = 0; i < operation->count_count; i++)
        say(to, "Leaves %s at %s", to->trace->counter_names[operation->counts[i].counter],
            numeral(operation->counts[i].end).text);
}

static void say_barrier(const struct describer *to, const struct wave_summary *wave, uint32_t index)
{
    const struct trace_barrier *barrier = TRACE_AT(to->wave->barriers, barrier, index);
    say(to, "barrier %u of workgroup %u", barrier->number + 1, to->wave->placement.workgroup);
    say(to, "%s signals at %s, and the last recorded wave at %s", to->wave->name,
        numeral(barrier->signal).text, numeral(wave->meetings[index]).text);
    if (barrier->leave != TRACE_FOREVER)
        say(to, "It passes the wait at %s", numeral(barrier->leave).text);
}

static void say_wave(const struct describer *to, const struct wave_summary *wave)
{
    say(to, "%s", to->wave->name);
    struct trace_placement placement = to->wave->placement;
    if (placement.cu != TRACE_HOST)
        say(to, "Wave number %u of the run, on CU %u, SIMD %u", placement.number, placement.cu,
            placement.simd);
    say_tally(to, wave, to->trace->start, to->trace->end);
}

static void say_line(const struct describer *to, const struct summary *summary, uint32_t line)
{
    const struct line_summary *totals = &summary->lines[line];
    if (!totals->issues && !totals->stalled)
        return;
    g_ptr_array_add(to->lines, words_tidy(trace_line_text(to->trace, totals->source, totals->number).code));
    say(to, "%s%s, and stalled for %s", trace_has_summaries(to->trace) ? "By estimate, issued " : "Issued ",
        quantity(totals->issues, summary_side_of(summary, line) == SIDE_USER ? "instruction" : "time").text,
        duration(to->trace, totals->stalled).text);
    if (!totals->stalled || summary_longest_stall(summary, line)->is_summary)
        return;
    const struct trace_slice *longest = summary_longest_stall(summary, line);
    say(to, "Longest: %s on %s, in %s", duration(to->trace, longest->end - longest->start).text,
        trace_activity_name(to->trace, longest->activity), summary->waves[totals->longest_wave].wave->name);
}

static void say_row(const struct describer *to, const struct summary *summary, const struct trace_row *row,
                    double time)
{
    unsigned index = row_bar_after(row, time);
    const struct trace_bar *bar = index < row->bars->len ? TRACE_AT(row->bars, bar, index) : NULL;
    bar = bar && (double)bar->start <= time ? bar : NULL;
    if (row->peak > 0) {
        say(to, "%s: %s", row->name, gauge_reading(row, bar ? bar->value : 0).text);
        say(to, "Over the launch: %s",
            gauge_reading(row, row_mean(row, (double)summary->gauges_start, (double)summary->gauges_end))
                .text);
    } else if (bar) {
        say(to, "%s", bar->name);
        say_span(to, "Runs", bar->start, bar->end);
        if (bar->is_recorded)
            say(to, "The waves are those of this launch; --launch chooses another");
    } else {
        say(to, "%s", row->name);
    }
}

static void say_item_of_wave(struct describer *to, const struct wave_summary *summary, struct item item,
                             uint64_t time)
{
    const struct trace_wave *wave = to->wave = summary->wave;
    switch (item.kind) {
    case ITEM_SLICE:
        if (TRACE_AT(wave->slices, slice, item.index)->is_summary)
            say_stretch(to, summary, item.index);
        else
            say_slice(to, TRACE_AT(wave->slices, slice, item.index));
        break;
    case ITEM_OPERATION:
        say_operation(to, TRACE_AT(wave->operations, operation, item.index));
        break;
    case ITEM_WAIT:
        say_statement(to, TRACE_AT(wave->waits, wait, item.index)->statement);
        say_wait(to, TRACE_AT(wave->waits, wait, item.index));
        break;
    case ITEM_BARRIER:
        say_barrier(to, summary, item.index);
        break;
    case ITEM_NOTE:
        say(to, "%s", TRACE_AT(wave->notes, note, item.index)->text);
        break;
    case ITEM_COUNTER:
        say(to, "%s = %u", to->trace->counter_names[item.index], trace_counter_at(wave, item.index, time));
        say(to, "At %s %s; its peak in this wave is %u", trace_unit_names[to->trace->unit],
            numeral(time).text, summary->peaks[item.index]);
        break;
    default:
        say_wave(to, summary);
    }
}

GPtrArray *describe_item(const struct view *view, struct item item, double time)
{
    const struct pane *pane = &view->panes[item.pane];
    struct describer to = {g_ptr_array_new_with_free_func(g_free), pane->trace};
    if (item.kind >= ITEM_SLICE && item.kind <= ITEM_WAVE) {
        say_item_of_wave(&to, &pane->summary->waves[item.wave], item, (uint64_t)MAX(time, 0));
    } else if (item.kind == ITEM_ROW) {
        say_row(&to, pane->summary, TRACE_AT(pane->trace->rows, row, item.index), time);
    } else if (item.kind == ITEM_HEADING && group_remark(pane->trace, item.index)) {
        say(&to, "%s", pane->trace->title);
        say(&to, "%s", group_remark(pane->trace, item.index));
    } else if (item.kind == ITEM_LINE) {
        say_line(&to, pane->summary, item.index);
    } else if (item.kind == ITEM_FINDING) {
        const struct trace_finding *finding = TRACE_AT(pane->trace->findings, finding, item.index);
        say(&to, "%s: %s", severity_name(finding->severity), finding->rule);
        say(&to, "%s", finding->message);
    }
    return to.lines;
}

char *describe_view(const struct view *view)
{
    const struct trace *trace = view->panes[0].trace;
    const struct axis *axis = &view->axis;
    GString *text = g_string_new(trace->title);
    g_string_append_printf(text, " | %ss %s to %s", trace_unit_names[trace->unit],
                           numeral((uint64_t)round(MAX(axis_time(axis, view->left), axis->start))).text,
                           numeral((uint64_t)round(MIN(axis_time(axis, view->right), axis->end))).text);
    if (view->finding >= 0)
        g_string_append_printf(text, " | finding %d of %u", view->finding + 1, view_finding_count(view));
    const struct pane *pane = &view->panes[view->selection.pane];
    if (pane->selected_line != TRACE_NONE) {
        const struct line_summary *line = &pane->summary->lines[pane->selected_line];
        g_string_append_printf(text, " | %s%s",
                               summary_side_of(pane->summary, pane->selected_line) == SIDE_USER ? "source "
                                                                                                : "",
                               line_name(pane->trace, line->source, line->number, false).text);
    }
    uint64_t measured =
        MAX(view->measured_from, view->measured_to) - MIN(view->measured_from, view->measured_to);
    if (measured)
        g_string_append_printf(text, " | measured %s", duration(trace, measured).text);
    return g_string_free(text, FALSE);
}
