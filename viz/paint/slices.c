/* A wave's instructions and stalls. */
#include "viz/paint/parts.h"

/* What is narrower than a point is summed into a column. */
enum { COLUMN_WIDTH = 2, SHORTEST_ISSUE_BAR = 3, NARROWEST_PARTED = 5, NARROWEST_LABELLED = 14 };

static void label_slice(const struct painter *painter, const struct trace_slice *slice, struct box box)
{
    struct scene *scene = painter->scene;
    const struct trace *trace = painter->pane->trace;
    const struct trace_statement *statement = painter_statement(painter, slice->statement);
    struct pen pen = {FONT_SMALL_CODE, colour_ink_on(activity_colour(slice->activity)), ALIGN_CENTRE};
    struct box room = box_inset(box, 2, 0);
    g_autofree char *text = words_tidy(span_of(statement->text));
    if (slice->activity == ACTIVITY_ISSUE) {
        PAINTER_LABEL(painter, room, pen, text, mnemonic(text).text,
                      label_format(scene, "line %u", statement->line),
                      label_format(scene, ":%u", statement->line));
        return;
    }
    const char *reason = trace_activity_name(trace, slice->activity);
    const char *what = reason;
    if (slice->activity < COUNTER_COUNT)
        what = statement->kind == TRACE_WAIT
                   ? text
                   : label_format(scene, "%s holds %s", reason, mnemonic(text).text);
    PAINTER_LABEL(painter, room, pen,
                  label_format(scene, "%s · %s", what, duration(trace, slice->end - slice->start).text), what,
                  reason);
}

static void paint_mark(const struct painter *painter, struct box box)
{
    scene_box(painter->scene, (struct box){box.x, box.y - BAR_INSET, MAX(box.width, COLUMN_WIDTH), BAR_INSET},
              COLOUR_MARK);
    scene_box(painter->scene, (struct box){box.x, box_bottom(box), MAX(box.width, COLUMN_WIDTH), BAR_INSET},
              COLOUR_MARK);
}

static void paint_whole(const struct painter *painter, const struct trace_slice *slice, struct box box)
{
    if (box.width >= NARROWEST_PARTED)
        box.width -= 1;
    scene_box(painter->scene, box, activity_colour(slice->activity));
    if (box.width >= NARROWEST_LABELLED)
        label_slice(painter, slice, box);
}

/* In the colour of the main stall, with a bar as tall as the share of the time that went to issuing. */
static void paint_column(const struct painter *painter, struct box box, double start, double end)
{
    struct tally tally = summary_tally(painter->summary, start, end);
    float issuing = (float)(tally.time[ACTIVITY_ISSUE] / (end - start));
    struct box bar = box;
    bar.height = issuing > 0 ? MAX(box.height * issuing, SHORTEST_ISSUE_BAR) : 0;
    bar.y = box_bottom(box) - bar.height;
    box.height -= bar.height;
    scene_box(painter->scene, box, activity_colour(tally_main_stall(&tally)));
    scene_box(painter->scene, bar, activity_colour(ACTIVITY_ISSUE));
}

static void paint_selection(const struct painter *painter)
{
    uint32_t index = painter->view->selection.index;
    if (!painter_has_selected(painter, ITEM_SLICE, index))
        return;
    const struct trace_slice *slice = TRACE_AT(painter->wave->slices, slice, index);
    struct box box = box_inset(painter_span(painter, slice->start, slice->end), -2, 1);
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
        struct box box = box_inset(painter_span(painter, slice->start, slice->end), 0, BAR_INSET);
        bool is_narrow = box.width < 1;
        float right = box_right(box);
        box.x = MAX(box.x, painted);
        box.width = right - box.x;
        unsigned next = i + 1;
        if (is_narrow) {
            box.width = COLUMN_WIDTH;
            double end = view_time(painter->view, box_right(box));
            paint_column(painter, box, view_time(painter->view, box.x), end);
            next = MAX(next, wave_slice_after(painter->wave, end));
        } else {
            paint_whole(painter, slice, box);
        }
        if (pane_is_marked(painter->pane, slice->statement))
            paint_mark(painter, box);
        scene_add_hit(painter->scene, box_inset(box, 0, -BAR_INSET), painter_item(painter, ITEM_SLICE, i));
        painted = box_right(box);
        i = next;
    }
    paint_selection(painter);
}
