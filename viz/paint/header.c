/* The title bar, and the titles of two panes. */
#include "viz/paint/parts.h"

enum { SEARCH_WIDTH = 190, HELP_WIDTH = 62, BUTTON_INSET = 9, GAP = 12, NARROWEST_WITH_SEARCH = 560 };

/* Takes `width` off the right of `room`. */
static struct box take_right(struct box *room, float width)
{
    room->width -= width + GAP;
    return (struct box){box_right(*room) + GAP, room->y, width, room->height};
}

static void skip_left(struct box *room, float width)
{
    room->x += width + GAP;
    room->width -= width + GAP;
}

static void paint_buttons(const struct view *view, struct scene *scene, struct box *room)
{
    struct box help = take_right(room, HELP_WIDTH);
    scene_rounded(scene, help, 5, COLOUR_FIELD);
    label_write(scene, help, (struct pen){FONT_TEXT, COLOUR_ON_HEADER, ALIGN_CENTRE}, "?  Help");
    scene_add_hit(scene, help, (struct item){ITEM_HELP});
    if (view->width < NARROWEST_WITH_SEARCH)
        return;

    struct box field = take_right(room, SEARCH_WIDTH), inside = box_inset(field, 9, 4);
    scene_rounded(scene, field, 5, view->is_searching ? COLOUR_PAPER : COLOUR_FIELD);
    scene_add_hit(scene, field, (struct item){ITEM_SEARCH});
    if (!view->is_searching && !view->search->len) {
        label_write(scene, inside, (struct pen){FONT_TEXT, COLOUR_ON_HEADER}, "/  Search");
        return;
    }
    unsigned found = 0;
    for (unsigned i = 0; i < view->pane_count; i++)
        for (uint32_t line = 0; line < view->panes[i].summary->line_count; line++)
            found += view->panes[i].matches[line];
    struct pen pen = {FONT_SMALL, view->is_searching ? COLOUR_MUTED : COLOUR_ON_HEADER, ALIGN_RIGHT};
    take_right(&inside,
               label_write(scene, inside, pen, view->search->len ? quantity(found, "line").text : ""));
    pen = (struct pen){FONT_CODE, view->is_searching ? COLOUR_INK : COLOUR_PAPER};
    float typed = label_write(scene, inside, pen, view->search->str);
    if (view->is_searching)
        scene_box(scene, (struct box){inside.x + typed + 1, inside.y, 1, inside.height}, COLOUR_INK);
}

static void paint_verdict(struct scene *scene, const struct trace *trace, struct box *room, uint32_t quiet)
{
    g_autofree char *findings = words_findings(trace);
    if (!findings) {
        if (trace->unit == TRACE_CYCLES)
            take_right(room,
                       label_write(scene, *room, (struct pen){FONT_TEXT, quiet, ALIGN_RIGHT}, "no findings"));
        return;
    }
    float width = label_width(&scene->metrics, FONT_BOLD, findings) + 20;
    if (width > room->width / 2)
        return;
    struct box pill = take_right(room, width);
    scene_rounded(scene, pill, pill.height / 2,
                  severity_colour(TRACE_AT(trace->findings, finding, 0)->severity));
    label_write(scene, pill, (struct pen){FONT_BOLD, COLOUR_PAPER, ALIGN_CENTRE}, findings);
}

static const char *details_of(struct scene *scene, const struct trace *trace)
{
    g_autofree char *extent = words_extent(trace);
    return label_format(scene, "%s%s%s", trace->subtitle, *trace->subtitle ? "  ·  " : "", extent);
}

void paint_header(const struct view *view, struct scene *scene)
{
    const struct trace *trace = view->panes[0].trace;
    scene_box(scene, view->frame.header, COLOUR_HEADER);
    struct box room = box_inset(view->frame.header, PADDING, BUTTON_INSET);
    if (view->is_interactive)
        paint_buttons(view, scene, &room);
    struct pen title = {FONT_TITLE, COLOUR_PAPER}, details = {FONT_TEXT, COLOUR_ON_HEADER};
    if (view->pane_count == 1) {
        paint_verdict(scene, trace, &room, COLOUR_ON_HEADER);
        skip_left(&room, label_write(scene, room, title, trace->title));
        label_write(scene, room, details, details_of(scene, trace));
        return;
    }
    g_autofree char *difference = words_difference(trace, view->panes[1].trace);
    skip_left(&room, label_write(scene, room, title, "Before and after"));
    label_write(scene, room, details, label_format(scene, "the second run is %s", difference));
}

void paint_pane_title(const struct painter *painter)
{
    struct scene *scene = painter->scene;
    const struct trace *trace = painter->pane->trace;
    scene->clip = painter->pane->title_box;
    scene_box(scene, scene->clip, COLOUR_FIELD);
    struct box room = box_inset(scene->clip, PADDING, 4);
    paint_verdict(scene, trace, &room, COLOUR_ON_HEADER);
    const char *title = label_format(scene, "%s: %s", painter->pane_index ? "After" : "Before", trace->title);
    skip_left(&room, label_write(scene, room, (struct pen){FONT_BOLD, COLOUR_PAPER}, title));
    label_write(scene, room, (struct pen){FONT_TEXT, COLOUR_ON_HEADER}, details_of(scene, trace));
}
