#include "viz/scene.h"

#include <math.h>

enum { DASH = 4, DASH_PERIOD = 7, CURVE_SEGMENTS = 32 };

void scene_init(struct scene *scene, struct metrics metrics)
{
    *scene = (struct scene){
        .metrics = metrics,
        .hits = g_array_new(FALSE, FALSE, sizeof(struct hit)),
        .obstacles = g_array_new(FALSE, FALSE, sizeof(struct box)),
        .strings = g_string_chunk_new(1 << 16),
    };
}

void scene_empty(struct scene *scene)
{
    for (unsigned layer = 0; layer < LAYER_COUNT; layer++)
        scene->layers[layer].count = 0;
    g_array_set_size(scene->hits, 0);
    g_array_set_size(scene->obstacles, 0);
    g_string_chunk_clear(scene->strings);
    scene->layer = LAYER_BASE;
}

void scene_clear(struct scene *scene)
{
    for (unsigned layer = 0; layer < LAYER_COUNT; layer++)
        g_free(scene->layers[layer].at);
    g_array_unref(scene->hits);
    g_array_unref(scene->obstacles);
    g_string_chunk_free(scene->strings);
}

struct scene_shape *scene_add(struct scene *scene, enum layer layer, enum shape_kind kind, struct box box,
                              uint32_t colour)
{
    struct scene_shapes *shapes = &scene->layers[layer];
    if (shapes->count == shapes->capacity) {
        shapes->capacity = MAX(256, 2 * shapes->capacity);
        shapes->at = g_renew(struct scene_shape, shapes->at, shapes->capacity);
    }
    shapes->at[shapes->count] = (struct scene_shape){.kind = kind, .colour = colour, .box = box};
    return &shapes->at[shapes->count++];
}

void scene_rounded(struct scene *scene, struct box box, float radius, uint32_t colour)
{
    box = box_intersect(box, scene->clip);
    if (!box_is_empty(box))
        scene_add(scene, scene->layer, SHAPE_BOX, box, colour)->radius = radius;
}

void scene_box(struct scene *scene, struct box box, uint32_t colour)
{
    scene_rounded(scene, box, 0, colour);
}

void scene_outline(struct scene *scene, struct box box, float thickness, uint32_t colour)
{
    scene_box(scene, (struct box){box.x, box.y, box.width, thickness}, colour);
    scene_box(scene, (struct box){box.x, box_bottom(box) - thickness, box.width, thickness}, colour);
    scene_box(scene, (struct box){box.x, box.y, thickness, box.height}, colour);
    scene_box(scene, (struct box){box_right(box) - thickness, box.y, thickness, box.height}, colour);
}

void scene_dashes(struct scene *scene, struct box box, uint32_t colour)
{
    bool across = box.width > box.height;
    box = box_intersect(box, scene->clip);
    float length = box_is_empty(box) ? 0 : across ? box.width : box.height;
    for (int i = 0; i < (int)ceilf(length / DASH_PERIOD); i++) {
        float at = (float)i * DASH_PERIOD, size = MIN(DASH, length - at);
        scene_box(scene,
                  across ? (struct box){box.x + at, box.y, size, box.height}
                         : (struct box){box.x, box.y + at, box.width, size},
                  colour);
    }
}

static struct box bounds_of(const struct point *points, unsigned count)
{
    struct point low = points[0], high = points[0];
    for (unsigned i = 1; i < count; i++) {
        low = (struct point){MIN(low.x, points[i].x), MIN(low.y, points[i].y)};
        high = (struct point){MAX(high.x, points[i].x), MAX(high.y, points[i].y)};
    }
    return (struct box){low.x, low.y, high.x - low.x, high.y - low.y};
}

/* A shape of `count` points, or NULL if none of it can be seen. */
static struct scene_shape *add_figure(struct scene *scene, enum shape_kind kind, const struct point *points,
                                      unsigned count, float margin, uint32_t colour)
{
    struct box bounds = box_intersect(box_inset(bounds_of(points, count), -margin, -margin), scene->clip);
    if (box_is_empty(bounds))
        return NULL;
    struct scene_shape *shape = scene_add(scene, scene->layer, kind, bounds, colour);
    memcpy(shape->points, points, count * sizeof *points);
    return shape;
}

static void scene_line(struct scene *scene, struct point from, struct point to, float thickness,
                       uint32_t colour)
{
    struct scene_shape *line =
        add_figure(scene, SHAPE_LINE, (struct point[]){from, to}, 2, thickness + 1, colour);
    if (line)
        line->thickness = thickness;
}

void scene_triangle(struct scene *scene, struct point a, struct point b, struct point c, uint32_t colour)
{
    add_figure(scene, SHAPE_TRIANGLE, (struct point[]){a, b, c}, 3, 1, colour);
}

void scene_diamond(struct scene *scene, struct point centre, float radius, uint32_t colour)
{
    struct point top = {centre.x, centre.y - radius}, bottom = {centre.x, centre.y + radius};
    scene_triangle(scene, top, bottom, (struct point){centre.x - radius, centre.y}, colour);
    scene_triangle(scene, top, bottom, (struct point){centre.x + radius, centre.y}, colour);
    /* Covers the seam between the halves. */
    scene_box(scene, (struct box){centre.x - 1, top.y + 1, 2, 2 * radius - 2}, colour);
}

void scene_arrow(struct scene *scene, struct point from, struct point to, float thickness, uint32_t colour)
{
    float half_head = 2 + 1.25F * thickness;
    struct point neck = {to.x, to.y - copysignf(1.7F * half_head, to.y - from.y)};
    scene_triangle(scene, to, (struct point){to.x - half_head, neck.y},
                   (struct point){to.x + half_head, neck.y}, colour);
    scene_add_obstacle(
        scene, (struct box){to.x - half_head, MIN(to.y, neck.y), 2 * half_head, fabsf(neck.y - to.y)});
    if (fabsf(to.x - from.x) < 1) {
        struct box shaft = {to.x - thickness / 2, MIN(from.y, neck.y), thickness, fabsf(neck.y - from.y)};
        scene_box(scene, shaft, colour);
        scene_add_obstacle(scene, shaft);
        return;
    }
    /* A cubic curve whose control points are level with its middle. */
    struct point previous = from;
    for (int i = 1; i <= CURVE_SEGMENTS; i++) {
        float t = (float)i / CURVE_SEGMENTS;
        struct point next = {from.x + (neck.x - from.x) * t * t * (3 - 2 * t),
                             from.y + (neck.y - from.y) * t * (1.5F * (1 - t) + t * t)};
        scene_line(scene, previous, next, thickness, colour);
        scene_add_obstacle(scene, box_inset(bounds_of((struct point[]){previous, next}, 2), -1, -1));
        previous = next;
    }
}

void scene_add_obstacle(struct scene *scene, struct box box)
{
    box = box_intersect(box, scene->clip);
    if (!box_is_empty(box))
        g_array_append_val(scene->obstacles, box);
}

void scene_add_hit(struct scene *scene, struct box box, struct item item)
{
    struct hit hit = {box_intersect(box, scene->clip), item};
    if (!box_is_empty(hit.box))
        g_array_append_val(scene->hits, hit);
}

struct item scene_item_at(const struct scene *scene, struct point point)
{
    for (unsigned i = scene->hits->len; i-- > 0;)
        if (box_holds(g_array_index(scene->hits, struct hit, i).box, point))
            return g_array_index(scene->hits, struct hit, i).item;
    return (struct item){ITEM_NONE};
}
