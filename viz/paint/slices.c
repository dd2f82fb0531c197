/* A wave's instructions and stalls. */
#include "viz/paint/parts.h"

#include <math.h>

/* What is narrower than a point is summed into a column. */
enum { COLUMN_WIDTH = 2, SHORTEST_ISSUE_BAR = 3, NARROWEST_PARTED = 3, NARROWEST_LABELLED = 14 };

static void label_slice(const struct painter *painter, const struct trace_slice *slice, struct box box)
{
    struct scene *scene = painter->scene;
    const struct trace *trace = painter->pane->trace;
    const struct trace_statement *statement = painter_statement(painter, slice->statement);
    struct pen pen = {FONT_SMALL_CODE, colour_ink_on(activity_colour(slice->activity)), ALIGN_CENTRE};
    struct box room = box_inset(box, 2, 0);
    g_autofree char *text = words_tidy(span_of(statement->text));
    if (slice->activity == ACTIVITY_ISSUE) {
        PAINTER_LABEL(
            painter, room, pen, text, mnemonic(text).text,
            line_name(trace, statement->source, statement->line, false).text,
            label_format(scene, ":%s", line_name(trace, statement->source, statement->line, true).text));
        return;
    }
    const char *reason = trace_activity_name(trace, slice->activity);
    const char *what = reason;
    if (slice->activity < COUNTER_COUNT)
        what = statement->kind == TRACE_WAIT
                   ? text
                   : label_format(scene, "%s holds %s", reason, mnemonic(text).text);
    const char *timed = label_format(scene, "%s · %s", what, duration(trace, slice->end - slice->start).text);
    PAINTER_LABEL(painter, room, pen, trace->unit == TRACE_CYCLES ? timed : what, what, reason);
}

static void paint_mark(const struct painter *painter, struct box box)
{
    scene_box(painter->scene, (struct box){box.x, box.y - BAR_INSET, MAX(box.width, COLUMN_WIDTH), BAR_INSET},
              COLOUR_MARK);
    scene_box(painter->scene, (struct box){box.x, box_bottom(box), MAX(box.width, COLUMN_WIDTH), BAR_INSET},
              COLOUR_MARK);
}

static void offer_slice(const struct painter *painter, unsigned index, struct box box)
{
    const struct trace_slice *slice = TRACE_AT(painter->wave->slices, slice, index);
    if (!slice->is_summary && pane_is_marked(painter->pane, slice->statement))
        paint_mark(painter, box);
    scene_add_hit(painter->scene, box_inset(box, 0, -BAR_INSET), painter_item(painter, ITEM_SLICE, index));
}

static void paint_whole(const struct painter *painter, unsigned index, struct box box)
{
    const struct trace_slice *slice = TRACE_AT(painter->wave->slices, slice, index);
    offer_slice(painter, index, box);
    if (box.width >= NARROWEST_PARTED)
        box.width -= 1;
    scene_box(painter->scene, box, activity_colour(slice->activity));
    if (box.width >= NARROWEST_LABELLED)
        label_slice(painter, slice, box);
}

/* In the colour of the main stall, with a bar as tall as the share of the time that went to issuing. */
static void paint_column(const struct painter *painter, struct box box, const struct time_tally *tally,
                         double length)
{
    float issuing = (float)(tally->time[ACTIVITY_ISSUE] / length);
    struct box bar = box;
    bar.height = issuing > 0 ? MAX(box.height * issuing, SHORTEST_ISSUE_BAR) : 0;
    bar.y = box_bottom(box) - bar.height;
    box.height -= bar.height;
    scene_box(painter->scene, box, activity_colour(tally_main_stall(tally)));
    scene_box(painter->scene, bar, activity_colour(ACTIVITY_ISSUE));
}

/* Paints columns from `box` on, until slice `*next` is one that fills a column. Returns where they end. */
static float paint_columns(const struct painter *painter, unsigned *next, struct box box)
{
    const GArray *slices = painter->wave->slices;
    unsigned first = *next;
    box.width = COLUMN_WIDTH;
    for (double start = view_time(painter->view, box.x);;) {
        double end = view_time(painter->view, box_right(box)), length = end - start;
        offer_slice(painter, *next, box);
        struct time_tally tally = summary_tally_from(painter->summary, next, start, end);
        paint_column(painter, box, &tally, length);
        box.x += COLUMN_WIDTH;
        start = end;
        if (*next == slices->len || end >= painter->end || TRACE_AT(slices, slice, *next)->is_summary ||
            (double)TRACE_AT(slices, slice, *next)->end > end + length) {
            *next = MAX(*next, first + 1);
            return box.x;
        }
    }
}

/* Returns the slice that follows the stretch. */
static unsigned paint_stretch(const struct painter *painter, unsigned index)
{
    struct slice_range range = wave_stretch_of(painter->wave, index);
    struct box box = box_inset(painter_span(painter, range.from, range.until), 0, BAR_INSET);
    box.width = ceilf(box_right(box)) - floorf(box.x);
    box.x = floorf(box.x);
    struct time_tally tally = summary_tally_from(painter->summary, &(unsigned){range.first},
                                                 (double)range.from, (double)range.until);
    offer_slice(painter, index, box);
    paint_column(painter, box, &tally, (double)MAX(range.until - range.from, 1));
    return range.end;
}

static void paint_selection(const struct painter *painter)
{
    uint32_t index = painter->view->selection.index;
    if (!painter_has_selected(painter, ITEM_SLICE, index))
        return;
    struct slice_range range = wave_stretch_of(painter->wave, index);
    struct box box = box_inset(painter_span(painter, range.from, range.until), -2, 1);
    scene_outline(painter->scene, box, 2, COLOUR_ACCENT);
}

void paint_slices(const struct painter *painter)
{
    const GArray *slices = painter->wave->slices;
    float painted = painter->box.x;
    for (unsigned i = wave_slice_after(painter->wave, painter->start); i < slices->len;) {
        const struct trace_slice *slice = TRACE_AT(slices, slice, i);
        if ((double)slice->start >= painter->end)
            break;
        if (slice->is_summary) {
            i = paint_stretch(painter, i);
            continue;
        }
        struct box box = box_inset(painter_span(painter, slice->start, slice->end), 0, BAR_INSET);
        bool is_narrow = box.width < 1;
        float right = box_right(box);
        box.x = MAX(box.x, painted);
        box.width = right - box.x;
        if (is_narrow) {
            painted = paint_columns(painter, &i, box);
        } else {
            paint_whole(painter, i++, box);
            painted = MAX(right, painted);
        }
    }
    paint_selection(painter);
}
