/* A pane's rows: their names in the gutter, and the order in which the rest is painted. */
#include "viz/paint/parts.h"

enum { INDENT = 10, TOGGLE_WIDTH = 14, SHORTEST_THUMB = 24 };

static void paint_toggle(struct scene *scene, struct point at, bool is_open)
{
    if (is_open)
        scene_triangle(scene, (struct point){at.x, at.y - 2}, (struct point){at.x + 8, at.y - 2},
                       (struct point){at.x + 4, at.y + 3}, COLOUR_MUTED);
    else
        scene_triangle(scene, (struct point){at.x + 2, at.y - 4}, (struct point){at.x + 2, at.y + 4},
                       (struct point){at.x + 7, at.y}, COLOUR_FAINT);
}

/* `remark` may be NULL. */
static void paint_heading(const struct painter *painter, struct item item, bool is_open, const char *name,
                          const char *remark)
{
    struct scene *scene = painter->scene;
    struct box box = {0, painter->box.y, painter->pane->rows_box.width, painter->box.height};
    scene_box(scene, box, COLOUR_GROUP);
    scene_add_hit(scene, box, item);
    paint_toggle(scene, (struct point){PADDING - 4, box_middle(box)}, is_open);
    struct box room = {PADDING - 4 + TOGGLE_WIDTH, box.y, painter->box.x - PADDING - TOGGLE_WIDTH - 4,
                       box.height};
    float taken = label_write(scene, room, (struct pen){FONT_BOLD, COLOUR_INK}, name) + 6;
    room.x += taken;
    room.width -= taken;
    LABEL_CHOOSE(scene, room, ((struct pen){FONT_SMALL, COLOUR_MUTED, ALIGN_RIGHT}), remark);
}

static void paint_group(const struct painter *painter)
{
    const struct pane *pane = painter->pane;
    uint32_t index = painter->row->index;
    if (painter->row->kind == ROW_HEADING)
        paint_heading(painter, painter_item(painter, ITEM_HEADING, index), !pane->is_closed[index],
                      TRACE_AT(pane->trace->rows, row, index)->group, NULL);
    else
        paint_heading(painter, painter_item(painter, ITEM_GROUP, index),
                      !pane->waves[painter->row->wave].is_hidden, group_name(painter->wave).text,
                      index > 1 ? quantity(index, "wave").text : NULL);
    const char *remark = painter->row->kind == ROW_HEADING ? group_remark(pane->trace, index) : NULL;
    if (remark && !pane->is_closed[index])
        label_write(painter->scene, painter->box, (struct pen){FONT_TEXT, COLOUR_INK}, remark);
}

/* A gauge has its mean over as much of the launch as is in view. */
static void paint_bars_name(const struct painter *painter, struct box room)
{
    struct scene *scene = painter->scene;
    const struct summary *summary = painter->pane->summary;
    const struct trace_row *row = TRACE_AT(summary->trace->rows, row, painter->row->index);
    if (row->peak > 0) {
        double mean = row_mean(row, MAX(painter->start, (double)summary->gauges_start),
                               MIN(painter->end, (double)summary->gauges_end));
        const char *reading = label_format(scene, *row->unit == '%' ? "%.0f%%" : "%.1f", mean);
        room.width -=
            label_write(scene, room, (struct pen){FONT_SMALL, COLOUR_INK, ALIGN_RIGHT}, reading) + 2;
    }
    label_write(scene, room, (struct pen){FONT_SMALL, row->peak > 0 ? COLOUR_MUTED : COLOUR_INK}, row->name);
    scene_add_hit(scene, (struct box){0, painter->box.y, box_right(painter->box), painter->box.height},
                  painter_item(painter, ITEM_ROW, painter->row->index));
}

static void paint_name(const struct painter *painter)
{
    struct scene *scene = painter->scene;
    const struct pane_row *row = painter->row;
    struct box gutter = {0, painter->box.y, painter->box.x, painter->box.height};
    float left = PADDING - 4 + INDENT + TOGGLE_WIDTH;
    struct box room = {left, gutter.y, gutter.width - left - 8, MIN(gutter.height, LANE_HEIGHT)};
    struct pen minor = {FONT_SMALL, COLOUR_MUTED};
    if (row->kind == ROW_WAVE) {
        paint_toggle(scene, (struct point){left - TOGGLE_WIDTH, box_middle(room)},
                     painter->pane->waves[row->wave].is_expanded);
        label_write(scene, room, (struct pen){FONT_TEXT, COLOUR_INK}, painter->wave->name);
        scene_add_hit(scene, gutter, painter_item(painter, ITEM_WAVE, 0));
    } else if (row->kind == ROW_BARS) {
        paint_bars_name(painter, (struct box){room.x - INDENT, room.y, room.width + INDENT, room.height});
    } else if (row->kind == ROW_OPERATIONS) {
        label_write(scene, room, minor, "in flight");
    } else if (row->kind == ROW_NOTES) {
        label_write(scene, room, minor, "what happens");
    } else if (row->kind == ROW_COUNTER) {
        room.y = box_bottom(gutter) - room.height;
        scene_rounded(scene, (struct box){left - 11, box_middle(room) - 3, 6, 6}, 3,
                      activity_colour(row->index));
        label_write(scene, room, minor, painter->pane->trace->counter_names[row->index]);
    }
}

static void paint_lack_of_detail(const struct painter *painter)
{
    const struct trace *trace = painter->pane->trace;
    const uint64_t gaps[][2] = {{trace->start, trace->detail_start}, {trace->detail_end, trace->end}};
    for (size_t i = 0; i < G_N_ELEMENTS(gaps); i++) {
        struct box room = box_intersect(painter_span(painter, gaps[i][0], gaps[i][1]), painter->area);
        if (gaps[i][0] < gaps[i][1] && !box_is_empty(room))
            LABEL_CHOOSE(painter->scene, room, ((struct pen){FONT_SMALL, COLOUR_MUTED, ALIGN_CENTRE}),
                         "summarised; --trace-cycles records any part in detail", "summarised");
    }
}

static void paint_row(const struct painter *painter, bool ends_wave)
{
    struct scene *scene = painter->scene;
    scene->clip = painter->pane->rows_box;
    if (painter->row->kind == ROW_GROUP || painter->row->kind == ROW_HEADING) {
        paint_group(painter);
        return;
    }
    paint_name(painter);
    if (ends_wave || painter->row->kind == ROW_BARS)
        scene_box(scene, (struct box){0, box_bottom(painter->box) - 1, scene->clip.width, 1}, COLOUR_GRID);
    scene->clip = painter->area;
    if (painter->row->kind == ROW_OPERATIONS)
        paint_lack_of_detail(painter);
    if (painter->row->kind == ROW_WAVE)
        paint_slices(painter);
    else if (painter->row->kind == ROW_OPERATIONS)
        paint_operations(painter);
    else if (painter->row->kind == ROW_COUNTER)
        paint_counter(painter);
    else if (painter->row->kind == ROW_NOTES)
        paint_notes(painter);
    else if (painter->row->kind == ROW_BARS)
        paint_bars(painter);
}

static void paint_scrollbar(const struct painter *painter)
{
    const struct pane *pane = painter->pane;
    struct box box = painter->scene->clip = pane->rows_box;
    if (pane->height <= box.height)
        return;
    float height = MAX(box.height * box.height / (float)pane->height, SHORTEST_THUMB);
    float top = (box.height - height) * (float)(pane->scroll / (pane->height - box.height));
    scene_rounded(painter->scene, (struct box){box_right(box) - 7, box.y + top + 2, 4, height - 4}, 2,
                  COLOUR_FAINT);
}

static void paint_links(struct painter *painter, uint32_t first_row, uint32_t end_row)
{
    painter->scene->layer = LAYER_LINKS;
    for (uint32_t i = first_row, done = TRACE_NONE; i < end_row; i++) {
        const struct pane_row *row = pane_row(painter->pane, i);
        if (row->kind == ROW_GROUP || row->wave == TRACE_NONE || row->wave == done)
            continue;
        done = row->wave;
        paint_barriers(painter, row->wave);
        paint_releases(painter, row->wave);
    }
    paint_violations(painter);
    painter->scene->layer = LAYER_BASE;
}

void paint_rows(struct painter *painter)
{
    const struct pane *pane = painter->pane;
    struct scene *scene = painter->scene;
    scene->clip = painter->area;
    paint_grid(painter->view, scene);
    if (pane->rows->len == 0)
        label_write(scene, painter->area, (struct pen){FONT_TEXT, COLOUR_MUTED, ALIGN_CENTRE},
                    "No wave was recorded.");

    uint32_t first = pane_row_below(pane, pane->scroll);
    uint32_t end = MIN(pane_row_below(pane, pane->scroll + pane->rows_box.height) + 1, pane->rows->len);
    /* Links come first, so that labels can keep clear of them. */
    paint_links(painter, first, end);
    for (uint32_t i = first; i < end; i++) {
        painter_enter_row(painter, i);
        paint_row(painter, i + 1 == pane->rows->len || pane_row(pane, i + 1)->wave != painter->row->wave);
    }
    paint_scrollbar(painter);
}
