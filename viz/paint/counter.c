/* A counter as a step plot, with the threshold of each wait on it. */
#include "viz/paint/parts.h"

#include <math.h>

/* The strip at the top of the row is kept for the thresholds' labels. */
enum {
    LABEL_STRIP = 14,
    FLOOR_PADDING = 3,
    COLUMN_WIDTH = 2,
    NARROWEST_LABELLED = 16,
    VALUE_HEIGHT = 11,
    SHORTEST_THRESHOLD = 8
};

static float y_of(const struct painter *painter, unsigned value)
{
    unsigned peak = MAX(painter->summary->peaks[painter->row->index], 1);
    float range = painter->box.height - LABEL_STRIP - FLOOR_PADDING;
    return box_bottom(painter->box) - FLOOR_PADDING - roundf(range * (float)MIN(value, peak) / (float)peak);
}

/* A stretch over which the counter runs between `low` and `high`. */
static void paint_step(const struct painter *painter, float left, float right, unsigned low, unsigned high)
{
    struct scene *scene = painter->scene;
    uint32_t colour = activity_colour(painter->row->index);
    float top = y_of(painter, high), floor = y_of(painter, 0);
    scene_box(scene, (struct box){left, top, right - left, floor - top}, colour_tint(colour, 0.2F));
    scene_box(scene,
              (struct box){left, top - 1, right - left, y_of(painter, low) - top + (high ? 2.0F : 1.0F)},
              high == low && high ? colour : colour_tint(colour, 0.5F));
    if (high == 0 || right - left < NARROWEST_LABELLED)
        return;
    struct box room = {left + 4, floor - top >= VALUE_HEIGHT + 2 ? top + 1 : top - 1 - VALUE_HEIGHT,
                       right - left - 5, VALUE_HEIGHT};
    room = label_clear_room(scene, room, ALIGN_LEFT);
    room.width = LABEL_CHOOSE(scene, room, ((struct pen){FONT_SMALL, COLOUR_INK}), numeral(high).text);
    if (room.width == 0)
        return;
    /* A threshold's dashes stop short of the number. */
    scene->layer = LAYER_LINKS;
    scene_box(scene, box_inset(room, -2, 0), room.y > top ? colour_tint(colour, 0.2F) : COLOUR_PAPER);
    scene->layer = LAYER_BASE;
}

static void paint_steps(const struct painter *painter)
{
    const GArray *array = painter->wave->samples[painter->row->index];
    const struct trace_sample *samples = (const struct trace_sample *)array->data;
    const struct trace *trace = painter->pane->trace;
    double end = MIN(painter->end, (double)MIN(trace->end, trace->detail_end));
    uint64_t start = MAX(trace->start, trace->detail_start);
    float left = MAX(view_x(painter->view, (double)start), painter->box.x), last = view_x(painter->view, end);
    unsigned next = TRACE_COUNT_UNTIL(array, sample, time, MAX((uint64_t)MAX(painter->start, 0), start));
    for (unsigned value = next ? samples[next - 1].value : 0; left < last;) {
        float right = next < array->len ? MIN(view_x(painter->view, (double)samples[next].time), last) : last;
        if (right - left >= COLUMN_WIDTH || right == last) {
            paint_step(painter, left, right, value, value);
            unsigned after = right < last ? samples[next++].value : value;
            float top = y_of(painter, MAX(value, after));
            scene_box(painter->scene, (struct box){right - 1, top, 1, y_of(painter, MIN(value, after)) - top},
                      activity_colour(painter->row->index));
            value = after;
        } else {
            right = left + COLUMN_WIDTH;
            unsigned low = value, high = value;
            for (uint64_t until = (uint64_t)MAX(view_time(painter->view, right), 0);
                 next < array->len && samples[next].time <= until; next++) {
                value = samples[next].value;
                low = MIN(low, value);
                high = MAX(high, value);
            }
            paint_step(painter, left, right, low, high);
        }
        left = right;
    }
}

/* The label stands over the end of the wait, and reaches back no further than `*labelled`. A wait that finds
 * nothing in flight has none. */
static void paint_threshold(const struct painter *painter, uint32_t index, struct box span, float *labelled)
{
    struct scene *scene = painter->scene;
    const struct trace_wait *wait = TRACE_AT(painter->wave->waits, wait, index);
    float right = MIN(box_right(span), box_right(painter->box));
    struct box line = {span.x, y_of(painter, wait->threshold) - 1, span.width, 2};
    scene->layer = LAYER_LINKS;
    scene_dashes(scene, line, COLOUR_INK);
    scene->layer = LAYER_BASE;
    scene_add_hit(scene, span, painter_item(painter, ITEM_WAIT, index));
    if (wait->value == 0)
        return;
    struct box room = {*labelled, painter->box.y, right - *labelled, LABEL_STRIP - 1};
    const char *bound = label_format(scene, "≤ %u", wait->threshold);
    if (PAINTER_LABEL(painter, room, ((struct pen){FONT_SMALL, COLOUR_INK, ALIGN_RIGHT}),
                      label_format(scene, "wait for %s", bound), bound) > 0)
        *labelled = right + 8;
}

static void paint_thresholds(const struct painter *painter)
{
    const GArray *waits = painter->wave->waits;
    unsigned i = TRACE_COUNT_UNTIL(waits, wait, start, (uint64_t)MAX(painter->start, 0));
    float labelled = painter->box.x, marked = -G_MAXFLOAT;
    unsigned end = TRACE_COUNT_UNTIL(waits, wait, start, (uint64_t)MAX(painter->end, 0));
    /* Where waits crowd, their marks would only blot out the plot. */
    if ((float)(end - i) > painter->box.width / SHORTEST_THRESHOLD)
        return;
    for (i -= MIN(i, COUNTER_COUNT); i < end; i++) {
        const struct trace_wait *wait = TRACE_AT(waits, wait, i);
        struct box span = painter_span(painter, wait->start, MAX(wait->end, wait->start + 1));
        span = box_inset(span, MIN((span.width - SHORTEST_THRESHOLD) / 2, 0), 0);
        if (wait->counter != painter->row->index || box_right(span) <= MAX(marked, painter->box.x))
            continue;
        paint_threshold(painter, i, span, &labelled);
        marked = box_right(span) + COLUMN_WIDTH;
    }
}

void paint_counter(const struct painter *painter)
{
    scene_add_hit(painter->scene, painter->box, painter_item(painter, ITEM_COUNTER, painter->row->index));
    paint_thresholds(painter);
    paint_steps(painter);
}
