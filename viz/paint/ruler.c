/* What shows time: the overview strip, the ruler with its folds, the grid and the measurement. */
#include "viz/paint/parts.h"

#include <math.h>

enum { NARROWEST_FOLD = 6, FOLD_BAND = 14, TICK_LENGTH = 5, MOST_FINDING_MARKS = 500 };

static float overview_x(const struct view *view, double time)
{
    double fraction = (time - view->axis.start) / (view->axis.end - view->axis.start);
    return view->frame.plot.x + view->frame.plot.width * (float)CLAMP(fraction, 0, 1);
}

static double tally_total(const struct time_tally *tally)
{
    double total = 0;
    for (unsigned activity = 0; activity < ACTIVITY_COUNT; activity++)
        total += tally->time[activity];
    return total;
}

/* How many waves are doing what, stacked with those that issue at the bottom. */
static void paint_strip(const struct view *view, struct scene *scene, const struct pane *pane,
                        struct box strip)
{
    const struct time_tally *columns = pane->summary->overview;
    double tallest = 1;
    for (unsigned column = 0; column < OVERVIEW_COLUMNS; column++)
        tallest = MAX(tallest, tally_total(&columns[column]));
    float left = overview_x(view, (double)pane->trace->start);
    float width = (overview_x(view, (double)pane->trace->end) - left) / OVERVIEW_COLUMNS;
    for (unsigned column = 0; column < OVERVIEW_COLUMNS; column++) {
        float x = roundf(left + (float)column * width), bottom = box_bottom(strip);
        for (unsigned activity = ACTIVITY_COUNT; activity-- > 0;) {
            float height = strip.height * (float)(columns[column].time[activity] / tallest);
            bottom -= height;
            scene_box(scene, (struct box){x, bottom, roundf(left + (float)(column + 1) * width) - x, height},
                      activity_colour(activity));
        }
    }
}

static void paint_finding_marks(const struct view *view, struct scene *scene, const struct trace *trace,
                                struct box strip)
{
    for (unsigned i = MIN(trace->findings->len, MOST_FINDING_MARKS); i-- > 0;) {
        const struct trace_finding *finding = TRACE_AT(trace->findings, finding, i);
        if (!trace_has_point(trace, finding->use))
            continue;
        float x = overview_x(view, (double)finding->use.time);
        scene_triangle(scene, (struct point){x - 5, strip.y - 5}, (struct point){x + 5, strip.y - 5},
                       (struct point){x, strip.y + 3}, severity_colour(finding->severity));
    }
}

void paint_overview(const struct view *view, struct scene *scene)
{
    struct box box = scene->clip = view->frame.overview, plot = view->frame.plot;
    struct box strips = {plot.x, box.y + 4, plot.width, box.height - 8};
    float left = overview_x(view, view_time(view, plot.x)),
          right = overview_x(view, view_time(view, box_right(plot)));
    for (unsigned i = 0; i < view->pane_count; i++) {
        float height = strips.height / (float)view->pane_count;
        struct box strip =
            box_inset((struct box){plot.x, strips.y + (float)i * height, plot.width, height}, 0, 3);
        const char *name = view->pane_count == 1 ? "Overview" : i ? "After" : "Before";
        label_write(scene, (struct box){PADDING, strip.y, plot.x - PADDING, strip.height},
                    (struct pen){FONT_SMALL, COLOUR_MUTED}, name);
        scene_box(scene, strip, COLOUR_PANEL);
        paint_strip(view, scene, &view->panes[i], strip);
        scene->layer = LAYER_LINKS;
        paint_finding_marks(view, scene, view->panes[i].trace, strip);
        scene->layer = LAYER_BASE;
    }
    uint32_t veil = colour_translucent(COLOUR_PAPER, 0.6F);
    scene_box(scene, (struct box){plot.x, strips.y, left - plot.x, strips.height}, veil);
    scene_box(scene, (struct box){right, strips.y, box_right(plot) - right, strips.height}, veil);
    scene_outline(scene, box_inset((struct box){left, strips.y, right - left, strips.height}, -2, 0), 2,
                  COLOUR_INK);
}

/* The next fold from `*x` on that is wide enough to show, or NULL. Moves `*x` past it. */
static const struct fold *next_fold(const struct view *view, float *x, struct box *box)
{
    struct box plot = view->frame.plot;
    while (*x < box_right(plot)) {
        const struct fold *fold =
            axis_fold_after(&view->axis, axis_position(&view->axis, view_time(view, *x)));
        if (!fold)
            break;
        box->x = view_x(view, fold->start);
        box->width = view_x(view, fold->end) - box->x;
        *x = MAX(box_right(*box), *x) + 1;
        if (box->width >= NARROWEST_FOLD)
            return fold;
    }
    return NULL;
}

static GArray *ticks_of(const struct view *view)
{
    float spacing = label_width(&view->metrics, FONT_SMALL, numeral((uint64_t)view->axis.end).text) + 24;
    return axis_ticks(&view->axis, view->left, view->right,
                      (view->right - view->left) * spacing / view->frame.plot.width);
}

void paint_ruler(const struct view *view, struct scene *scene)
{
    const struct trace *trace = view->panes[0].trace;
    bool is_witness = trace->unit == TRACE_STEPS;
    struct box box = scene->clip = view->frame.ruler;
    struct box numbers = {PADDING, box.y, view->frame.plot.x / 2, box.height - FOLD_BAND};
    scene_box(scene, (struct box){0, box_bottom(box) - 1, box.width, 1}, COLOUR_BORDER);
    label_write(scene, numbers, (struct pen){FONT_SMALL, COLOUR_MUTED}, is_witness ? "Order" : "Cycle");

    scene->clip = box_intersect(box, view->frame.plot);
    struct box band = {0, box_bottom(box) - FOLD_BAND, 0, FOLD_BAND - 1};
    float from = scene->clip.x;
    for (const struct fold *fold; (fold = next_fold(view, &from, &band));) {
        uint64_t length = (uint64_t)(fold->end - fold->start);
        scene_box(scene, band, COLOUR_FOLD);
        LABEL_CHOOSE(scene, box_inset(band, 2, 0), ((struct pen){FONT_SMALL, COLOUR_MUTED, ALIGN_CENTRE}),
                     label_format(scene, "» %s «", duration(trace, length).text),
                     label_format(scene, "» %s «", numeral(length).text), numeral(length).text);
    }

    scene->clip = box;
    g_autoptr(GArray) ticks = ticks_of(view);
    /* A witness's ticks are cells. Their numbers are faint, so as not to be taken for those of its steps. */
    double offset = is_witness ? 0.5 : 0;
    for (unsigned i = 0; i < ticks->len; i++) {
        uint64_t time = g_array_index(ticks, uint64_t, i);
        struct short_text number = numeral(time);
        float x = view_x(view, (double)time + offset);
        numbers.width = label_width(&view->metrics, FONT_SMALL, number.text);
        numbers.x = x - numbers.width / 2;
        if (!is_witness)
            scene_box(scene, (struct box){floorf(x), band.y - TICK_LENGTH + 1, 1, TICK_LENGTH}, COLOUR_FAINT);
        if ((double)time + offset <= view->axis.end)
            LABEL_CHOOSE(scene, numbers, ((struct pen){FONT_SMALL, is_witness ? COLOUR_FAINT : COLOUR_INK}),
                         number.text);
    }
}

void paint_grid(const struct view *view, struct scene *scene)
{
    struct box band = scene->clip;
    for (float from = scene->clip.x; next_fold(view, &from, &band);)
        scene_box(scene, band, colour_tint(COLOUR_FOLD, 0.4F));
    g_autoptr(GArray) ticks = ticks_of(view);
    for (unsigned i = 0; i < ticks->len; i++) {
        float x = floorf(view_x(view, (double)g_array_index(ticks, uint64_t, i)));
        scene_box(scene, (struct box){x, band.y, 1, band.height}, COLOUR_GRID);
    }
}

void paint_measurement(const struct view *view, struct scene *scene)
{
    uint64_t start = MIN(view->measured_from, view->measured_to),
             end = MAX(view->measured_from, view->measured_to);
    const struct view_frame *frame = &view->frame;
    float left = view_x(view, (double)start), right = view_x(view, (double)end);
    scene->clip =
        (struct box){frame->plot.x, frame->ruler.y, frame->plot.width, frame->legend.y - frame->ruler.y};
    struct box band = {left, scene->clip.y, right - left, scene->clip.height},
               seen = box_intersect(band, scene->clip);
    if (start == end || box_is_empty(seen))
        return;
    scene_box(scene, band, colour_translucent(COLOUR_ACCENT, 0.1F));
    scene_box(scene, (struct box){left, band.y, 1, band.height}, COLOUR_ACCENT);
    scene_box(scene, (struct box){right - 1, band.y, 1, band.height}, COLOUR_ACCENT);

    struct short_text length = duration(view->panes[0].trace, end - start);
    struct box pill = {0, band.y, label_width(&view->metrics, FONT_BOLD, length.text) + 16,
                       frame->ruler.height - FOLD_BAND};
    pill.x =
        MAX(MIN(seen.x + (seen.width - pill.width) / 2, box_right(scene->clip) - pill.width), scene->clip.x);
    scene_rounded(scene, pill, 4, COLOUR_ACCENT);
    label_write(scene, pill, (struct pen){FONT_BOLD, COLOUR_PAPER, ALIGN_CENTRE}, length.text);
}
