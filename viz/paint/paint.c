#include "viz/paint/paint.h"

#include "viz/paint/parts.h"

#include <math.h>

void painter_enter_row(struct painter *painter, uint32_t row)
{
    const struct pane *pane = painter->pane;
    painter->row = pane_row(pane, row);
    painter->summary = painter->row->wave == TRACE_NONE ? NULL : &pane->summary->waves[painter->row->wave];
    painter->wave = painter->summary ? painter->summary->wave : NULL;
    /* A row that is far out of sight only gives links a direction. */
    double reach = 2 * painter->view->height,
           top = CLAMP(painter->row->top - round(pane->scroll), -reach, reach);
    painter->box = (struct box){painter->area.x, pane->rows_box.y + (float)top, painter->area.width,
                                painter->row->height};
}

struct box painter_enter_wave(struct painter *painter, uint32_t wave)
{
    painter_enter_row(painter, painter->pane->waves[wave].row);
    return painter->row->kind == ROW_WAVE ? box_inset(painter->box, 0, BAR_INSET) : (struct box){0};
}

struct item painter_item(const struct painter *painter, enum item_kind kind, uint32_t index)
{
    return (struct item){kind, painter->pane_index, painter->row->wave, index};
}

bool painter_has_selected(const struct painter *painter, enum item_kind kind, uint32_t index)
{
    struct item selected = painter->view->selection;
    return selected.kind == kind && selected.index == index && selected.wave == painter->row->wave &&
           selected.pane == painter->pane_index;
}

struct box painter_span(const struct painter *painter, uint64_t start, uint64_t end)
{
    float left = view_x(painter->view, (double)start);
    return (struct box){left, painter->box.y, view_x(painter->view, (double)end) - left, painter->box.height};
}

const struct trace_statement *painter_statement(const struct painter *painter, uint32_t statement)
{
    return TRACE_AT(painter->pane->trace->statements, statement, statement);
}

void paint_view(const struct view *view, struct scene *scene)
{
    const struct box whole = {0, 0, view->width, view->height}, plot = view->frame.plot;
    scene_empty(scene);
    scene->clip = whole;
    scene_box(scene, whole, COLOUR_PAPER);
    paint_header(view, scene);
    paint_card(view, scene);
    paint_overview(view, scene);
    paint_ruler(view, scene);
    for (unsigned i = 0; i < view->pane_count; i++) {
        struct painter painter = {
            .scene = scene,
            .view = view,
            .pane = &view->panes[i],
            .pane_index = i,
            .start = view_time(view, plot.x),
            .end = view_time(view, box_right(plot)),
            .area = box_intersect(plot, view->panes[i].rows_box),
        };
        paint_pane_title(&painter);
        paint_rows(&painter);
        paint_source(&painter);
    }
    paint_legend(view, scene);

    scene->layer = LAYER_OVERLAY;
    paint_measurement(view, scene);
    scene->clip = whole;
    if (view->shows_help)
        paint_help(view, scene);
    else if (view->drag == DRAG_NONE)
        paint_tooltip(view, scene);
}
