#include "viz/label.h"

static const char ELLIPSIS[] = "…";
/* Fewer characters than this before an ellipsis say nothing. */
enum { SHORTEST_STUB = 3 };
/* Text keeps CLEARANCE from an obstacle, and moves past one that is NEAR its aligned side. */
enum { CLEARANCE = 2, NEAR = 20 };
/* Allows for rounding in a room that was sized from its text. */
static const float SLACK = 0.01F;

/* The longest start of `text` that fits, and its width. */
static const char *fit(const struct metrics *metrics, enum font font, const char *text, float room,
                       float *width)
{
    *width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        float advance = metrics->advance(metrics->context, font, g_utf8_get_char(text));
        if (*width + advance > room + SLACK)
            break;
        *width += advance;
    }
    return text;
}

float label_width(const struct metrics *metrics, enum font font, const char *text)
{
    float width;
    fit(metrics, font, text, G_MAXFLOAT, &width);
    return width;
}

static struct box visible_room(const struct scene *scene, struct box room)
{
    struct box visible = box_intersect(room, scene->clip);
    return (struct box){visible.x, room.y, visible.width, room.height};
}

static float place(struct scene *scene, struct box room, struct pen pen, const char *text, float width)
{
    float height = font_styles[pen.font].size;
    struct box box = {room.x + (room.width - width) * (float)pen.alignment / 2, box_middle(room) - height / 2,
                      width, height};
    if (*text && box.y >= scene->clip.y && box_bottom(box) <= box_bottom(scene->clip)) {
        struct scene_shape *shape =
            scene_add(scene, MAX(scene->layer, LAYER_LABELS), SHAPE_TEXT, box, pen.colour);
        shape->text = g_string_chunk_insert(scene->strings, text);
        shape->font = pen.font;
    }
    return width;
}

float label_write(struct scene *scene, struct box room, struct pen pen, const char *text)
{
    room = visible_room(scene, room);
    float width, ellipsis = label_width(&scene->metrics, pen.font, ELLIPSIS);
    if (!*fit(&scene->metrics, pen.font, text, room.width, &width))
        return place(scene, room, pen, text, width);
    const char *end = fit(&scene->metrics, pen.font, text, room.width - ellipsis, &width);
    if (end - text < SHORTEST_STUB)
        return 0;
    return place(scene, room, pen, label_format(scene, "%.*s%s", (int)(end - text), text, ELLIPSIS),
                 width + ellipsis);
}

float label_choose(struct scene *scene, struct box room, struct pen pen, const char *const *wordings)
{
    room = visible_room(scene, room);
    for (float width; *wordings; wordings++)
        if (!*fit(&scene->metrics, pen.font, *wordings, room.width, &width))
            return place(scene, room, pen, *wordings, width);
    return 0;
}

struct box label_clear_room(const struct scene *scene, struct box room, enum alignment alignment)
{
    room = visible_room(scene, room);
    for (unsigned i = 0; i < scene->obstacles->len; i++) {
        struct box obstacle = box_inset(g_array_index(scene->obstacles, struct box, i), -CLEARANCE, 2);
        if (obstacle.y >= box_bottom(room) || box_bottom(obstacle) <= room.y ||
            obstacle.x >= box_right(room) || box_right(obstacle) <= room.x)
            continue;
        float before = obstacle.x - room.x, after = box_right(room) - box_right(obstacle);
        bool keeps_left = alignment == ALIGN_LEFT    ? before > NEAR
                          : alignment == ALIGN_RIGHT ? after <= NEAR
                                                     : before > after;
        room.x = keeps_left ? room.x : box_right(obstacle);
        room.width = keeps_left ? before : after;
    }
    return room;
}

void label_wrap(const struct metrics *metrics, enum font font, const char *text, float width, unsigned limit,
                GPtrArray *lines)
{
    while (*text && lines->len < limit) {
        float taken;
        const char *end = fit(metrics, font, text, width, &taken);
        const char *space = *end ? memrchr(text, ' ', end - text + 1) : NULL;
        if (lines->len + 1 == limit || end == text)
            end = text + strlen(text);
        else if (space && space > text)
            end = space;
        g_ptr_array_add(lines, g_strndup(text, end - text));
        text = end + strspn(end, " ");
    }
}

const char *label_format(struct scene *scene, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(scene->strings, text);
}
