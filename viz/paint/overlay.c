/* What floats over the picture: the tooltip and the help. */
#include "viz/describe.h"
#include "viz/input.h"
#include "viz/paint/parts.h"

enum {
    TOOLTIP_LINE = 17,
    TOOLTIP_PADDING = 9,
    TOOLTIP_OFFSET = 14,
    WIDEST_TOOLTIP = 560,
    MOST_TOOLTIP_LINES = 24
};
enum { HELP_LINE = 24, HELP_PADDING = 24, HELP_WIDTH = 640, HELP_KEYS_WIDTH = 170, HELP_TITLE_HEIGHT = 36 };

void paint_tooltip(const struct view *view, struct scene *scene)
{
    g_autoptr(GPtrArray) said =
        describe_item(view, scene_item_at(scene, view->pointer), view_time(view, view->pointer.x));
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    float room = MIN(WIDEST_TOOLTIP, view->width - 2 * TOOLTIP_PADDING), width = 0;
    unsigned heading_lines = 0;
    for (unsigned i = 0; i < said->len; i++) {
        label_wrap(&scene->metrics, i ? FONT_TEXT : FONT_CODE, said->pdata[i], room, MOST_TOOLTIP_LINES,
                   lines);
        heading_lines = i ? heading_lines : lines->len;
    }
    if (lines->len == 0)
        return;
    for (unsigned i = 0; i < lines->len; i++)
        width = MAX(width,
                    label_width(&scene->metrics, i < heading_lines ? FONT_CODE : FONT_TEXT, lines->pdata[i]));

    struct box box = {0, view->pointer.y + TOOLTIP_OFFSET, MIN(width, room) + 2 * TOOLTIP_PADDING,
                      (float)(lines->len * TOOLTIP_LINE + 2 * TOOLTIP_PADDING)};
    box.x = MIN(view->pointer.x + TOOLTIP_OFFSET, view->width - box.width);
    if (box_bottom(box) > view->height)
        box.y = MAX(view->pointer.y - TOOLTIP_OFFSET - box.height, 0);
    scene_rounded(scene, box, 6, COLOUR_HEADER);
    struct box line = box_inset(box, TOOLTIP_PADDING, TOOLTIP_PADDING);
    line.height = TOOLTIP_LINE;
    for (unsigned i = 0; i < lines->len; i++, line.y += TOOLTIP_LINE)
        label_write(scene, line,
                    i < heading_lines ? (struct pen){FONT_CODE, COLOUR_MARK}
                                      : (struct pen){FONT_TEXT, COLOUR_PAPER},
                    lines->pdata[i]);
}

void paint_help(const struct view *view, struct scene *scene)
{
    unsigned count = 0;
    while (input_bindings[count].action)
        count++;
    struct box box = {0, 0, MIN(HELP_WIDTH, view->width),
                      MIN((float)(count * HELP_LINE + HELP_TITLE_HEIGHT + 2 * HELP_PADDING), view->height)};
    box.x = (view->width - box.width) / 2;
    box.y = (view->height - box.height) / 2;
    scene_box(scene, scene->clip, colour_translucent(COLOUR_HEADER, 0.45F));
    scene_rounded(scene, box, 10, COLOUR_PAPER);
    struct box room = box_inset(box, HELP_PADDING, HELP_PADDING);
    float pitch = (room.height - HELP_TITLE_HEIGHT) / (float)count;
    label_write(scene, (struct box){room.x, room.y, room.width, HELP_LINE},
                (struct pen){FONT_TITLE, COLOUR_INK}, "Mouse and keys");
    for (unsigned i = 0; i < count; i++) {
        float y = room.y + HELP_TITLE_HEIGHT + (float)i * pitch;
        label_write(scene, (struct box){room.x, y, HELP_KEYS_WIDTH, pitch},
                    (struct pen){FONT_BOLD, COLOUR_INK}, input_bindings[i].action);
        label_write(scene, (struct box){room.x + HELP_KEYS_WIDTH, y, room.width - HELP_KEYS_WIDTH, pitch},
                    (struct pen){FONT_TEXT, COLOUR_MUTED}, input_bindings[i].effect);
    }
}
