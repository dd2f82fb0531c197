/* Divides the picture among its parts. */
#include "viz/paint/parts.h"
#include "viz/view.h"

#include <math.h>

enum {
    HEADER_HEIGHT = 42,
    OVERVIEW_HEIGHT = 34, /* For each pane. */
    RULER_HEIGHT = 34,
    TITLE_HEIGHT = 26,
    GUTTER_WIDTH = 144,
    SCROLLBAR_WIDTH = 10,
    /* A narrower picture has no room for the source. */
    NARROWEST_WITH_SOURCE = 760,
    /* And in a narrower one than this, the user's source is above the assembly. */
    NARROWEST_WITH_PAIR = 1800,
    /* A picture is tall enough for this much source, even if its rows need less. */
    LINES_WORTH_SHOWING = 32,
};

/* Of the picture's width, for one column of code and for two; and of the height, for the user's source on
 * top. */
static const float MOST_SOURCE_SHARE = 0.36F, MOST_PAIR_SHARE = 0.5F, MOST_USER_HEIGHT = 0.42F;

static float title_height(const struct view *view)
{
    return view->pane_count > 1 ? TITLE_HEIGHT : 0;
}

/* Two panes share equally, unless one needs less than its half. */
static float first_pane_height(const struct view *view, float room)
{
    if (view->pane_count == 1)
        return room;
    float first = (float)view->panes[0].height + TITLE_HEIGHT,
          second = (float)view->panes[1].height + TITLE_HEIGHT;
    if (first + second <= room)
        return floorf(first + (room - first - second) / 2);
    return floorf(MIN(first, MAX(room / 2, room - second)));
}

static bool has_pair(const struct view *view)
{
    bool has_source = false;
    for (unsigned i = 0; i < view->pane_count; i++)
        has_source |= view->panes[i].summary->sides[SIDE_USER].count > 0;
    return has_source && view->width >= NARROWEST_WITH_PAIR;
}

static void place_columns(const struct view *view, struct pane *pane, struct box room)
{
    uint32_t lines = pane->summary->sides[SIDE_USER].count;
    struct box boxes[SIDE_COUNT] = {room, room}, *user = &boxes[SIDE_USER], *assembly = &boxes[SIDE_ASSEMBLY];
    if (lines > 0 && has_pair(view)) {
        user->width = floorf(room.width / 2);
        assembly->x += user->width;
        assembly->width -= user->width;
    } else {
        float fitting = floorf((room.height * MOST_USER_HEIGHT - SOURCE_HEADING_HEIGHT) / LINE_HEIGHT);
        user->height = lines > 0 && fitting >= 1
                           ? SOURCE_HEADING_HEIGHT + MIN((float)lines, fitting) * LINE_HEIGHT + 1
                           : 0;
        assembly->y += user->height;
        assembly->height -= user->height;
    }
    for (enum code_side side = 0; side < SIDE_COUNT; side++) {
        pane->columns[side].box = boxes[side];
        pane->columns[side].box.y += SOURCE_HEADING_HEIGHT;
        pane->columns[side].box.height = MAX(boxes[side].height - SOURCE_HEADING_HEIGHT, 0);
        pane_scroll_source(pane, side, 0);
    }
}

static void place_panes(struct view *view)
{
    const struct view_frame *frame = &view->frame;
    float top = box_bottom(frame->ruler), room = MAX(frame->legend.y - top, 0), title = title_height(view);
    for (unsigned i = 0; i < view->pane_count; i++) {
        struct pane *pane = &view->panes[i];
        float height = i == 0 ? first_pane_height(view, room) : frame->legend.y - top;
        pane->title_box = (struct box){0, top, frame->side.x, title};
        pane->rows_box = (struct box){0, top + title, frame->side.x, MAX(height - title, 0)};
        /* The first pane's source also has the room beside the overview and the ruler. */
        float source_top = i == 0 ? frame->side.y : top;
        place_columns(view, pane,
                      (struct box){frame->side.x, source_top, frame->side.width, top + height - source_top});
        pane_scroll(pane, 0);
        top += height;
    }
}

void view_resize(struct view *view, float width, float height)
{
    view->width = width;
    view->height = height;
    struct view_frame *frame = &view->frame;
    float wanted = source_natural_width(view);
    float side =
        has_pair(view) ? MIN(2 * wanted, width * MOST_PAIR_SHARE) : MIN(wanted, width * MOST_SOURCE_SHARE);
    side = width < NARROWEST_WITH_SOURCE ? 0 : floorf(side);
    frame->header = (struct box){0, 0, width, HEADER_HEIGHT};
    frame->card = (struct box){0, HEADER_HEIGHT, width, card_height(view)};
    frame->overview =
        (struct box){0, box_bottom(frame->card), width - side, (float)view->pane_count * OVERVIEW_HEIGHT + 8};
    frame->ruler = (struct box){0, box_bottom(frame->overview), width - side, RULER_HEIGHT};
    float legend = legend_height(view);
    frame->legend = (struct box){0, height - legend, width, legend};
    frame->side = (struct box){width - side, frame->overview.y, side, frame->legend.y - frame->overview.y};
    frame->plot =
        (struct box){GUTTER_WIDTH, 0, MAX(width - side - GUTTER_WIDTH - SCROLLBAR_WIDTH, 1), height};
    place_panes(view);
}

float view_natural_height(const struct view *view)
{
    double rows = 0, source = 0;
    for (unsigned i = 0; i < view->pane_count; i++) {
        const struct pane *pane = &view->panes[i];
        rows += title_height(view) + pane->height;
        source += SOURCE_HEADING_HEIGHT +
                  LINE_HEIGHT * MIN(pane->summary->sides[SIDE_ASSEMBLY].count, LINES_WORTH_SHOWING);
        if (pane->summary->sides[SIDE_USER].count > 0 && !has_pair(view))
            source += SOURCE_HEADING_HEIGHT +
                      LINE_HEIGHT * MIN(pane->summary->sides[SIDE_USER].count, LINES_WORTH_SHOWING / 2) + 1;
    }
    return (float)MAX(box_bottom(view->frame.ruler) + rows, view->frame.side.y + source) +
           view->frame.legend.height;
}
