#include "viz/navigate.h"

#include "viz/words.h"

/* What is gone to takes up a part of the plot, which shows at least so many units of the axis. */
enum { NARROWEST_CONTEXT = 120 };
static const double CONTEXT_FACTOR = 1.6;
/* Points to a unit at which a trace opens, unless the whole of it fits at the second. */
static const double OPENING_ZOOM = 2, LEAST_OPENING_ZOOM = 1.3;

uint32_t navigate_statement_of(const struct view *view, struct item item)
{
    const struct pane *pane = &view->panes[item.pane];
    switch (item.kind) {
    case ITEM_SLICE: {
        const struct trace_slice *slice = TRACE_AT(pane_wave(pane, item.wave)->slices, slice, item.index);
        return slice->is_summary ? TRACE_NONE : slice->statement;
    }
    case ITEM_OPERATION:
        return TRACE_AT(pane_wave(pane, item.wave)->operations, operation, item.index)->statement;
    case ITEM_WAIT:
        return TRACE_AT(pane_wave(pane, item.wave)->waits, wait, item.index)->statement;
    case ITEM_NOTE:
        return TRACE_AT(pane_wave(pane, item.wave)->notes, note, item.index)->statement;
    default:
        return TRACE_NONE;
    }
}

static void show_in_context(struct view *view, uint64_t start, uint64_t end)
{
    double left = axis_position(&view->axis, (double)start), right = axis_position(&view->axis, (double)end);
    double width = MAX((right - left) * CONTEXT_FACTOR, NARROWEST_CONTEXT);
    view_show_positions(view, (left + right - width) / 2, (left + right + width) / 2);
}

static void select_only(struct view *view, struct item item)
{
    view->selection = item;
    for (unsigned i = 0; i < view->pane_count; i++)
        view->panes[i].selected_line = TRACE_NONE;
    struct pane *pane = &view->panes[item.pane];
    uint32_t statement = navigate_statement_of(view, item);
    if (item.kind == ITEM_LINE)
        pane->selected_line = item.index;
    else if (statement != TRACE_NONE)
        pane->selected_line = summary_line_of(pane->summary, statement);
    if (pane->selected_line != TRACE_NONE)
        pane_reveal_line(pane, pane->selected_line);
}

/* The first sought instruction of a wave from slice `from` on, wrapping round; or TRACE_NONE. */
static uint32_t find_issue(const struct pane *pane, uint32_t wave, int64_t from, int direction,
                           bool by_search)
{
    const GArray *slices = pane_wave(pane, wave)->slices;
    for (int64_t step = 0; step < slices->len; step++) {
        uint32_t index = (from + direction * step + slices->len) % slices->len;
        const struct trace_slice *slice = TRACE_AT(slices, slice, index);
        uint32_t line = summary_line_of(pane->summary, slice->statement);
        if (slice->activity == ACTIVITY_ISSUE && !slice->is_summary &&
            pane_line_is_sought(pane, line, by_search))
            return index;
    }
    return TRACE_NONE;
}

/* Looks first in the wave that the user is looking at, from the selection or the left edge on. */
static struct item find_execution(const struct view *view, uint32_t pane_index, int direction, bool by_search)
{
    const struct pane *pane = &view->panes[pane_index];
    uint32_t count = pane->trace->waves->len, first = 0;
    struct item from = view->selection;
    bool continues = from.kind == ITEM_SLICE && from.pane == pane_index;
    while (first < count && !(continues ? first == from.wave : pane->waves[first].is_expanded))
        first++;
    for (uint32_t step = 0; step < count; step++) {
        uint32_t wave = (first + step) % count;
        int64_t start = continues && step == 0
                            ? (int64_t)from.index + direction
                            : wave_slice_after(pane_wave(pane, wave), axis_time(&view->axis, view->left));
        uint32_t index = find_issue(pane, wave, start, direction, by_search);
        if (index != TRACE_NONE)
            return (struct item){ITEM_SLICE, pane_index, wave, index};
    }
    return (struct item){ITEM_NONE};
}

/* Pans to it, if it is out of sight. */
static void go_to_slice(struct view *view, struct item item)
{
    struct pane *pane = &view->panes[item.pane];
    uint32_t before = pane->selected_line;
    if (pane->waves[item.wave].is_hidden) {
        pane_hide_group(pane, item.wave, false);
        view_rebuild(view);
    }
    const struct trace_slice *slice = TRACE_AT(pane_wave(pane, item.wave)->slices, slice, item.index);
    double position = axis_position(&view->axis, (double)slice->start), half = (view->right - view->left) / 2;
    if (position < view->left || position + 1 > view->right)
        view_show_positions(view, position - half, position + half);
    pane_reveal_wave(pane, item.wave);
    select_only(view, item);
    /* A line of the user's source stays selected, with all of its instructions. */
    if (before != TRACE_NONE && pane->selected_line != TRACE_NONE &&
        pane->summary->lines[pane->selected_line].origin == before)
        pane->selected_line = before;
}

void navigate_select(struct view *view, struct item item)
{
    select_only(view, item);
    struct item execution =
        item.kind == ITEM_LINE ? find_execution(view, item.pane, 1, false) : (struct item){ITEM_NONE};
    if (execution.kind != ITEM_NONE)
        go_to_slice(view, execution);
}

/* Both ends, and the whole of the operation that was in flight. */
static void show_finding(struct view *view, const struct pane *pane, const struct trace_finding *finding)
{
    uint64_t start = finding->use.time, end = start + 1;
    if (trace_has_point(pane->trace, finding->cause)) {
        const struct wave_summary *wave =
            &pane->summary->waves[trace_find_wave(pane->trace, finding->cause.wave)];
        uint32_t operation = summary_operation_at(wave, finding->cause);
        start = MIN(start, finding->cause.time);
        end = MAX(end, operation == TRACE_NONE ? finding->cause.time + 1
                                               : TRACE_AT(wave->wave->operations, operation, operation)->end);
    }
    show_in_context(view, start, end);
}

/* If the lower of the finding's two waves is out of sight, the upper one is collapsed, and then scrolled off.
 */
static void fit_finding(struct pane *pane, const struct trace_finding *finding)
{
    uint32_t use = trace_find_wave(pane->trace, finding->use.wave),
             cause = trace_find_wave(pane->trace, finding->cause.wave);
    if (cause == TRACE_NONE || cause == use)
        return;
    bool is_cause_above = pane->waves[cause].row < pane->waves[use].row;
    const struct wave_state *lower = &pane->waves[is_cause_above ? use : cause];
    if (pane_row(pane, lower->row)->top + WAVE_HEIGHT + LANE_HEIGHT <= pane->rows_box.height)
        return;
    pane->waves[is_cause_above ? cause : use].is_expanded = false;
    pane_build_rows(pane);
    if (pane_row(pane, pane->waves[use].row)->top + WAVE_HEIGHT > pane->rows_box.height)
        pane_reveal_wave(pane, use);
}

void navigate_to_finding(struct view *view, int index)
{
    view->finding = index;
    const struct pane *found;
    const struct trace_finding *finding = view_finding(view, &found);
    struct pane *pane = &view->panes[found - view->panes];
    pane_expand_finding(pane, finding);
    view_rebuild(view);
    select_only(view, (struct item){ITEM_NONE});
    pane->scroll = 0;
    if (trace_has_point(pane->trace, finding->use)) {
        show_finding(view, pane, finding);
        fit_finding(pane, finding);
    }
    if (finding->use.statement != TRACE_NONE) {
        uint32_t cause =
            finding->cause.statement == TRACE_NONE ? finding->use.statement : finding->cause.statement;
        uint32_t line = summary_line_of(pane->summary, finding->use.statement);
        pane_centre_lines(pane, line, summary_line_of(pane->summary, cause));
        pane_reveal_line(pane, line);
    }
}

static int step_index(int index, int direction, int count)
{
    return index < 0 && direction < 0 ? count - 1 : (index + direction + count) % count;
}

void navigate_step_finding(struct view *view, int direction)
{
    int count = (int)view_finding_count(view);
    if (count)
        navigate_to_finding(view, step_index(view->finding, direction, count));
}

void navigate_step_stall(struct view *view, int direction)
{
    int count = 0;
    for (unsigned i = 0; i < view->pane_count; i++)
        count += (int)view->panes[i].summary->costly_lines->len;
    if (count == 0)
        return;
    view->stall = step_index(view->stall, direction, count);
    uint32_t index = view->stall;
    struct pane *pane = view->panes;
    for (; index >= pane->summary->costly_lines->len; pane++)
        index -= pane->summary->costly_lines->len;

    uint32_t line = g_array_index(pane->summary->costly_lines, uint32_t, index);
    struct item item = {ITEM_SLICE, pane - view->panes, pane->summary->lines[line].longest_wave,
                        pane->summary->lines[line].longest_slice};
    pane_expand_wave(pane, item.wave);
    view_rebuild(view);
    const struct trace_wave *wave = pane_wave(pane, item.wave);
    const struct trace_slice *stall = summary_longest_stall(pane->summary, line);
    const struct trace_wait *wait = wave_wait_of(wave, stall);
    bool is_released = wait && wait->released_by != TRACE_NONE;
    show_in_context(
        view, is_released ? TRACE_AT(wave->operations, operation, wait->released_by)->start : stall->start,
        stall->end);
    go_to_slice(view, item);
}

static bool holds_text(struct span line, const char *text)
{
    g_autofree char *shown = words_tidy(line);
    return strcasestr(shown, text) != NULL;
}

static bool line_holds_text(const struct pane *pane, uint32_t line, const char *text)
{
    const struct line_summary *place = &pane->summary->lines[line];
    const GArray *lines = TRACE_AT(pane->trace->sources, source, place->source)->lines;
    return holds_text(g_array_index(lines, struct span, place->number - 1), text);
}

void navigate_update_search(struct view *view)
{
    for (unsigned i = 0; i < view->pane_count; i++) {
        struct pane *pane = &view->panes[i];
        for (uint32_t line = 0; line < pane->summary->line_count; line++)
            pane->matches[line] = false;
        for (uint32_t index = 0; view->search->len && index < pane->trace->statements->len; index++) {
            const struct trace_statement *statement = TRACE_AT(pane->trace->statements, statement, index);
            uint32_t line = summary_line_of(pane->summary, index), origin = pane->summary->lines[line].origin;
            pane->matches[line] |= holds_text(span_of(statement->text), view->search->str) ||
                                   line_holds_text(pane, line, view->search->str);
            if (origin != TRACE_NONE)
                pane->matches[origin] = line_holds_text(pane, origin, view->search->str);
        }
    }
}

void navigate_step_match(struct view *view, int direction)
{
    for (unsigned step = 0; step < view->pane_count; step++) {
        uint32_t pane = (view->selection.pane + step) % view->pane_count;
        struct item execution = find_execution(view, pane, direction, view->search->len > 0);
        if (execution.kind != ITEM_NONE) {
            go_to_slice(view, execution);
            return;
        }
    }
}

/* From the first line that ran, or around the costliest if that would be off the page. */
static void open_source(struct pane *pane)
{
    const struct summary *summary = pane->summary;
    for (enum code_side side = 0; side < SIDE_COUNT; side++) {
        uint32_t first = 0;
        while (first < summary->sides[side].count &&
               !summary->lines[summary->sides[side].first + first].issues)
            first++;
        pane->columns[side].top = 0;
        pane_scroll_source(pane, side, (int64_t)first - 2);
    }
    if (summary->costly_lines->len)
        pane_reveal_line(pane, g_array_index(summary->costly_lines, uint32_t, 0));
}

/* Its first instructions would then say little of the whole. */
static bool is_mostly_coarse(const struct trace *trace)
{
    const GArray *slices =
        trace->waves->len ? ((const struct trace_wave *)trace->waves->pdata[0])->slices : NULL;
    return trace_has_summaries(trace) || !slices || slices->len == 0 ||
           2 * (TRACE_AT(slices, slice, slices->len - 1)->end - TRACE_AT(slices, slice, 0)->start) <
               trace->end - trace->start;
}

void navigate_open(struct view *view, const struct view_settings *settings)
{
    for (unsigned i = 0; i < view->pane_count; i++) {
        view->panes[i].scroll = 0;
        open_source(&view->panes[i]);
    }
    double length = axis_position(&view->axis, view->axis.end);
    if (length * LEAST_OPENING_ZOOM > view->frame.plot.width && !is_mostly_coarse(view->panes[0].trace))
        view_show_positions(view, -view->frame.plot.width / OPENING_ZOOM, 0);
    struct item weak = view_weak_step(view);
    if (view_finding_count(view)) {
        navigate_to_finding(view, 0);
    } else if (weak.kind != ITEM_NONE) {
        navigate_select(view, weak);
        pane_reveal_wave(&view->panes[weak.pane], weak.wave);
    }
    if (settings->start || settings->end)
        view_show_times(view, (double)settings->start,
                        (double)(settings->end ? settings->end : TRACE_FOREVER));
}
