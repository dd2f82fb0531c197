/* A row that belongs to no wave: a gauge, or the work of a stream. */
#include "viz/paint/parts.h"

#include <math.h>

enum { COLUMN_WIDTH = 2, GAUGE_INSET = 2, NARROWEST_LABELLED = 24 };
enum {
    COLOUR_OCCUPANCY = 0x6f7fa3,
    COLOUR_UNIT = 0x7fb2dd,
    COLOUR_SATURATED = 0xe08a3c,
    COLOUR_TASK = 0xc6d3e6
};

static const double SATURATED = 0.9;

static void paint_gauge(const struct painter *painter, const struct trace_row *row)
{
    struct box box = box_inset(painter->box, 0, GAUGE_INSET);
    bool is_percent = *row->unit == '%';
    for (int column = 0; column < (int)ceilf(box.width / COLUMN_WIDTH); column++) {
        float x = box.x + (float)column * COLUMN_WIDTH;
        double level =
            row_mean(row, view_time(painter->view, x), view_time(painter->view, x + COLUMN_WIDTH)) /
            row->peak;
        float height = level > 0 ? MAX(box.height * (float)MIN(level, 1), 1) : 0;
        scene_box(painter->scene, (struct box){x, box_bottom(box) - height, COLUMN_WIDTH, height},
                  !is_percent          ? COLOUR_OCCUPANCY
                  : level >= SATURATED ? COLOUR_SATURATED
                                       : COLOUR_UNIT);
    }
}

static void paint_tasks(const struct painter *painter, const struct trace_row *row)
{
    for (unsigned i = row_bar_after(row, painter->start); i < row->bars->len;) {
        const struct trace_bar *bar = TRACE_AT(row->bars, bar, i);
        if ((double)bar->start >= painter->end)
            break;
        struct box box = box_inset(painter_span(painter, bar->start, bar->end), 0, BAR_INSET);
        box.width = MAX(box.width - 1, COLUMN_WIDTH);
        uint32_t colour = bar->is_recorded ? COLOUR_ACCENT : COLOUR_TASK;
        scene_box(painter->scene, box, colour);
        struct box room = box_inset(box_intersect(box, painter->area), 4, 0);
        if (room.width >= NARROWEST_LABELLED && room.height == box.height)
            label_write(painter->scene, room,
                        (struct pen){FONT_SMALL_CODE, colour_ink_on(colour), ALIGN_CENTRE}, bar->name);
        unsigned past = row_bar_after(row, view_time(painter->view, box_right(box)));
        i = MAX(i + 1, past);
    }
}

void paint_bars(const struct painter *painter)
{
    const struct trace_row *row = TRACE_AT(painter->pane->trace->rows, row, painter->row->index);
    (row->peak > 0 ? paint_gauge : paint_tasks)(painter, row);
}
