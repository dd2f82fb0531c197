#include "viz/view.h"

#include "viz/words.h"

/* The fewest units of the axis that are shown. */
enum { NARROWEST = 4 };
/* With no more waves than this, each is expanded at first. */
enum { FEW_WAVES = 2 };
/* Of the plot's width: how far a point outside is taken to be at most, and the margin around a whole trace.
 */
static const double FAR_OUTSIDE = 0.5, MARGIN = 0.01;

static void fold_axis(struct view *view)
{
    uint64_t start = TRACE_FOREVER, end = 0;
    g_autoptr(GPtrArray) expanded = g_ptr_array_new();
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (unsigned i = 0; i < view->pane_count; i++) {
        const struct pane *pane = &view->panes[i];
        start = MIN(start, pane->trace->start);
        end = MAX(end, pane->trace->end);
        for (unsigned wave = 0; wave < pane->trace->waves->len && !view->is_linear; wave++) {
            g_ptr_array_add(all, pane->trace->waves->pdata[wave]);
            if ((pane->waves[wave].is_expanded || pane_count_flags(pane, wave)) &&
                !pane->waves[wave].is_hidden)
                g_ptr_array_add(expanded, pane->trace->waves->pdata[wave]);
        }
    }
    axis_clear(&view->axis);
    axis_init(&view->axis, start, end, expanded->len ? expanded : all);
}

static void expand_at_first(struct pane *pane, bool all)
{
    const struct trace *trace = pane->trace;
    all |= trace->unit == TRACE_STEPS || trace->waves->len <= FEW_WAVES;
    for (unsigned wave = 0; wave < trace->waves->len; wave++)
        pane->waves[wave].is_expanded = all;
    if (trace->findings->len && trace_has_point(trace, TRACE_AT(trace->findings, finding, 0)->use)) {
        pane_expand_finding(pane, TRACE_AT(trace->findings, finding, 0));
        /* Gauges say nothing of a violation, and would push it down. */
        for (unsigned row = 0;
             row < trace->rows->len && TRACE_AT(trace->findings, finding, 0)->severity == SEVERITY_ERROR;
             row++)
            pane->is_closed[row] = TRACE_AT(trace->rows, row, row)->peak > 0;
    } else if (trace->waves->len) {
        pane_build_rows(pane);
        uint32_t row = 0;
        while (pane_row(pane, row)->wave == TRACE_NONE)
            row++;
        pane->waves[pane_row(pane, row)->wave].is_expanded = true;
    }
    pane_build_rows(pane);
}

void view_init(struct view *view, struct trace *const *traces, unsigned count,
               const struct view_settings *settings)
{
    *view = (struct view){
        .pane_count = count,
        .is_linear = settings->is_linear || traces[0]->unit == TRACE_STEPS,
        .finding = -1,
        .stall = -1,
        .search = g_string_new(NULL),
        .pointer = {-1, -1},
    };
    for (unsigned i = 0; i < count; i++) {
        pane_init(&view->panes[i], traces[i]);
        expand_at_first(&view->panes[i], settings->expand_all);
    }
    fold_axis(view);
    view_show_times(view, (double)settings->start, (double)(settings->end ? settings->end : TRACE_FOREVER));
}

void view_clear(struct view *view)
{
    for (unsigned i = 0; i < view->pane_count; i++)
        pane_clear(&view->panes[i]);
    axis_clear(&view->axis);
    g_string_free(view->search, TRUE);
}

bool view_check_range(const struct view *view, const struct view_settings *settings, GError **error)
{
    uint64_t start = (uint64_t)view->axis.start, end = (uint64_t)view->axis.end;
    if (settings->start < end && (!settings->end || settings->end > start))
        return true;
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                "--range lies outside the trace, which runs from %s to %s", numeral(start).text,
                numeral(end).text);
    return false;
}

void view_freeze(struct view *view)
{
    for (unsigned i = 0; i < view->pane_count; i++) {
        view->panes[i].start = axis_time(&view->axis, view->left);
        view->panes[i].end = axis_time(&view->axis, view->right);
        pane_build_rows(&view->panes[i]);
    }
}

float view_x(const struct view *view, double time)
{
    double fraction = (axis_position(&view->axis, time) - view->left) / (view->right - view->left);
    return view->frame.plot.x +
           view->frame.plot.width * (float)CLAMP(fraction, -FAR_OUTSIDE, 1 + FAR_OUTSIDE);
}

double view_time(const struct view *view, float x)
{
    double fraction = (x - view->frame.plot.x) / view->frame.plot.width;
    return axis_time(&view->axis, view->left + fraction * (view->right - view->left));
}

void view_show_positions(struct view *view, double left, double right)
{
    double length = MAX(axis_position(&view->axis, view->axis.end), NARROWEST);
    double width = CLAMP(right - left, NARROWEST, length * (1 + 2 * MARGIN)),
           margin = MIN(width, length) * MARGIN;
    view->left = MAX(MIN((left + right - width) / 2, length + margin - width), -margin);
    view->right = view->left + width;
}

void view_show_times(struct view *view, double start, double end)
{
    const struct axis *axis = &view->axis;
    double left = axis_position(axis, CLAMP(start, axis->start, axis->end));
    double right = axis_position(axis, CLAMP(end, axis->start, axis->end));
    double margin = start <= axis->start && end >= axis->end ? right - left : 0;
    view_show_positions(view, left - margin, right + margin);
}

void view_zoom(struct view *view, double factor, float x)
{
    double fraction = CLAMP((x - view->frame.plot.x) / view->frame.plot.width, 0, 1);
    double before = view->right - view->left, after = MAX(before / factor, NARROWEST);
    double left = view->left + fraction * (before - after);
    view_show_positions(view, left, left + after);
}

void view_pan(struct view *view, float points)
{
    double shift = points / view->frame.plot.width * (view->right - view->left);
    view_show_positions(view, view->left + shift, view->right + shift);
}

void view_rebuild(struct view *view)
{
    double start = axis_time(&view->axis, view->left), end = axis_time(&view->axis, view->right);
    for (unsigned i = 0; i < view->pane_count; i++)
        pane_build_rows(&view->panes[i]);
    fold_axis(view);
    view_show_times(view, start, end);
    view_resize(view, view->width, view->height);
}

const struct trace_finding *view_finding(const struct view *view, const struct pane **pane)
{
    int index = view->finding;
    for (unsigned i = 0; i < view->pane_count && index >= 0; i++) {
        const GArray *findings = view->panes[i].trace->findings;
        *pane = &view->panes[i];
        if (index < (int)findings->len)
            return TRACE_AT(findings, finding, index);
        index -= (int)findings->len;
    }
    return NULL;
}

unsigned view_finding_count(const struct view *view)
{
    unsigned count = 0;
    for (unsigned i = 0; i < view->pane_count; i++)
        count += view->panes[i].trace->findings->len;
    return count;
}

struct item view_weak_step(const struct view *view)
{
    struct item first = {ITEM_NONE};
    uint64_t earliest = TRACE_FOREVER;
    for (unsigned pane = 0; pane < view->pane_count && first.kind == ITEM_NONE; pane++)
        for (unsigned wave = 0;
             view->panes[pane].summary->steps->len && wave < view->panes[pane].trace->waves->len; wave++) {
            const GArray *notes = pane_wave(&view->panes[pane], wave)->notes;
            for (unsigned i = 0; i < notes->len; i++)
                if (TRACE_AT(notes, note, i)->is_weak && TRACE_AT(notes, note, i)->time < earliest) {
                    earliest = TRACE_AT(notes, note, i)->time;
                    first = (struct item){ITEM_NOTE, pane, wave, i};
                }
        }
    return first;
}
